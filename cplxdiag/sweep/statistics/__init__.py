"""Counts, percentiles and worst cases."""
