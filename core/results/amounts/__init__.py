"""What only models of amounts have: prediction intervals, forecasts, skill and a fit's sums of squares."""
