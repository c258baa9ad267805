"""Worse and shorter cases than the samples held."""
