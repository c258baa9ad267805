"""Many cases from a file."""
