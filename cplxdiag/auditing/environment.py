"""What an audit ran on."""

import platform
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from cplxdiag.backends.backend import Backend


def host_facts() -> dict[str, str]:
    """The kernel's release is left out: it changes often, and no result with it."""
    facts = {
        "cplxdiag": sys.modules["cplxdiag"].__version__,
        "python": platform.python_version(),
        "numpy": np.__version__,
        "system": f"{platform.system()} {platform.mac_ver()[0]}".strip(),
        "libc": " ".join(platform.libc_ver()).strip(),
        "machine": platform.machine(),
        "cpu": _cpu_name(),
    }
    return {name: value for name, value in facts.items() if value}


def backend_facts(backend: Backend) -> dict[str, str]:
    facts = {"library": backend.system or backend.name, "device": "emulated"}
    return facts | ({"version": backend.versions[-1]} if backend.versions else {})


def _cpu_name() -> str:
    with suppress(OSError):
        if sys.platform == "darwin":
            command = ["sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.run(command, capture_output=True, text=True).stdout.strip()
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            name, _, value = map(str.strip, line.partition(":"))
            if name in ("model name", "cpu"):
                return value
    return platform.processor()
