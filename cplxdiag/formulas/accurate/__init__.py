"""Our recommended formulas, one file for each family. docs/accurate.md has their promises.

They work in the operands' own precision, with fma, sqrt and the C library's real functions. No
intermediate value that matters is subnormal, so they also hold where subnormals are flushed.
The names of their steps are the variables of the emitted code.
"""
