"""Figures, sentences and commands that several renderers share."""
