"""Turns tables of other shapes into one with a row for each case, and a column for each outcome and prediction."""
