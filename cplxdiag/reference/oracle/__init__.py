"""The exact reference: slow, and the specification of the fast one."""
