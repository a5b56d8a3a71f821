"""Every metric and every chart, checked against a result that owes nothing to Sugarcube's own arithmetic.

A metric's oracle is an entry in `metrics.py`. A chart's is a function with `@checks` in `two_class_charts.py` or
`other_charts.py`. Each runs on every file in `cases.py` that it applies to. Add a case if none reaches yours.
"""
