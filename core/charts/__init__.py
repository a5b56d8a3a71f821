"""What each chart shows, as plain data. The window and the exports draw the same thing."""
