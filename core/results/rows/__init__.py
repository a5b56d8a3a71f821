"""The rows of the table: the columns that are added to them, and the sets of them that can be shown."""
