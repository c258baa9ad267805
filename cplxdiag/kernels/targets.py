"""The machines that a kernel can be read for."""

import platform
import sys
from enum import Enum, StrEnum
from importlib import import_module
from typing import NamedTuple

from cplxdiag.errors import InputError, unknown


class Architecture(Enum):
    """Each value holds the ways in which a target triple can start."""

    X86 = ("x86_64", "amd64")
    ARM = ("aarch64", "arm64")
    POWER = ("powerpc64", "ppc64")
    Z = ("s390x",)


class Runtime(StrEnum):
    """The library that has __divdc3 and its kin."""

    LIBGCC = "libgcc"
    COMPILER_RT = "compiler-rt"


class Target(NamedTuple):
    name: str
    architecture: Architecture
    triple: str
    cpu: str
    # Whether it has a fused multiply-add: for binary32 and binary64, and for binary16.
    fuses: bool = True
    fuses_half: bool = False
    runtime: Runtime = Runtime.LIBGCC


TARGETS = {
    target.name: target
    for target in (
        Target("x86-64", Architecture.X86, "x86_64-linux-gnu", "x86-64", fuses=False),
        Target("x86-64-v3", Architecture.X86, "x86_64-linux-gnu", "x86-64-v3"),
        Target("arm64", Architecture.ARM, "aarch64-linux-gnu", "generic"),
        Target(
            "arm64-macos",
            Architecture.ARM,
            "aarch64-macos",
            "apple-m1",
            fuses_half=True,
            runtime=Runtime.COMPILER_RT,
        ),
        Target("ppc64le", Architecture.POWER, "powerpc64le-linux-gnu", "pwr9"),
        Target("s390x", Architecture.Z, "s390x-linux-gnu", "z15"),
    )
}


def target_named(name: str | None) -> Target:
    """With no name, the target that is most like this host."""
    if name is None:
        if host := host_target():
            return host
        raise InputError(
            f"this machine is not a known target. Give --target: {', '.join(TARGETS)}."
        )
    if name not in TARGETS:
        raise unknown("target", name, TARGETS)
    return TARGETS[name]


def target_of_triple(triple: str) -> Target | None:
    """The plainest target with the triple's architecture and system."""
    fitting = [
        target for target in TARGETS.values() if triple.startswith(target.architecture.value)
    ]
    on_apple = "apple" in triple or "darwin" in triple
    if on_apple and TARGETS["arm64-macos"] in fitting:
        return TARGETS["arm64-macos"]
    return fitting[0] if fitting else None


def host_target() -> Target | None:
    target = target_of_triple(f"{platform.machine().lower()}-{sys.platform}")
    features = import_module("numpy._core._multiarray_umath").__cpu_features__
    return TARGETS["x86-64-v3"] if features.get("AVX2") and features.get("FMA3") else target
