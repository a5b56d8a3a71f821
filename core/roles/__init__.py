"""Which column is the outcome, which class is positive, and which columns predict."""
