"""How the rows were sampled, and the intervals and tests that follow from it."""
