"""Cases that are worth keeping in a test suite."""
