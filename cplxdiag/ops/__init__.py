"""What each op means."""
