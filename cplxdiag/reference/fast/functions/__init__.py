"""The fast reference of the functions. It takes nothing from any platform's library."""
