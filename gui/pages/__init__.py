"""One tab a file. A page only arranges panes."""
