"""LLVM IR to a graph: the code is run once, on symbolic operands and along every path."""
