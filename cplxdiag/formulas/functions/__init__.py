"""Libraries' own complex functions, built on the C library's real ones. A file a library."""
