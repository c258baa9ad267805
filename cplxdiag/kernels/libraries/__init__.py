"""Real libraries behind one interface, a file to a kind."""
