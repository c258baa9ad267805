"""The engine that compiles a graph to machine code."""
