"""Choosing a cutoff from a goal, and how far that choice can be trusted."""
