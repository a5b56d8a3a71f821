"""Model against model, and segment against segment."""
