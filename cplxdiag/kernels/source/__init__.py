"""C, C++, CUDA and Metal source: compiled to IR to be read, or to a library to be run."""
