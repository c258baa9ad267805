"""The catalogue: each system's formulas, and the evidence for them."""
