"""The engine that runs a graph as array operations."""
