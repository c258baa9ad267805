"""The expression graph: its nodes, primitives, symbolic values, sinks and rewrites."""
