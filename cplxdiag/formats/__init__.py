"""Float formats as data, their digits, and complex arrays."""
