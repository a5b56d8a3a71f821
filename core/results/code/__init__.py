"""A model's rule, written out for another system."""
