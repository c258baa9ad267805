"""The reference and the error measure as graphs, for many rows at once."""
