"""How the figures differ between segments, and where a model is weak."""
