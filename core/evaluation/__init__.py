"""A table and its roles become an evaluation: clean arrays, sorted once, and the rows left out."""
