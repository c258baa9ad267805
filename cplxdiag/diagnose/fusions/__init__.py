"""Which products a compiler may have fused, and what that does to the results."""
