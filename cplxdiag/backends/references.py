"""The default backends."""

from cplxdiag.backends.registry import BACKENDS, DEFAULT_NAMES

DEFAULT_BACKENDS = [BACKENDS[name] for name in DEFAULT_NAMES]
