"""Setting the floating-point modes as a library would. It imports nothing of cplxdiag or NumPy."""

import ctypes
import platform
import sys

# Where a Linux fenv_t keeps the control word (as an index of 32-bit words), and its bits.
_LAYOUTS = {
    "x86_64": (7, {"flush": 0x8040, "up": 0x4000, "down": 0x2000}),
    "aarch64": (0, {"flush": 1 << 24, "up": 1 << 22, "down": 1 << 23}),
}
KNOWN = sys.platform == "linux" and platform.machine() in _LAYOUTS

_TINY, _ONE, _SMALL = sys.float_info.min, 1.0, 2.0**-60


def set_modes(*names):
    library, fenv = ctypes.CDLL(None), (ctypes.c_uint32 * 32)()
    word, bits = _LAYOUTS[platform.machine()]
    library.fegetenv(fenv)
    fenv[word] = fenv[word] & ~sum(bits.values()) | sum(bits[name] for name in names)
    library.fesetenv(fenv)


def modes():
    """Those in force, as arithmetic shows them."""
    seen = {"flush": _TINY / 2 == 0, "up": _ONE + _SMALL > 1, "down": _ONE - _SMALL < 1}
    return [name for name, on in seen.items() if on]
