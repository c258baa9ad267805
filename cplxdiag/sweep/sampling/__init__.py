"""Generated operands."""
