"""Which formula is best, which fail, where and why."""
