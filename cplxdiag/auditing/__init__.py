"""Every op of a library at once, and what has changed since a baseline."""
