"""Records for programs."""
