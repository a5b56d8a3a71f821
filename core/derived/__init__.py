"""Linear and logistic fits, judged on held-out rows."""
