"""Results as plain sentences and tables of text, for the window, the terminal and the report alike."""
