"""What the right result is, and how far another lies from it."""
