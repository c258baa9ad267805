"""Safe ranges, and tolerances that hold there."""
