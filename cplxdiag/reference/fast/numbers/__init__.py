"""Real numbers in the graph that carry a bound on their own error."""
