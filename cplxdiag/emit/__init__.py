"""The printer of graphs, and its languages."""
