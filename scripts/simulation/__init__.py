"""The parts of `interval_study.py`."""
