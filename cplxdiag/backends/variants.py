"""A backend as a compiler might have contracted it. Its name, NAME+fma7, is enough to remake it."""

import re

from cplxdiag.backends.backend import Backend, Evidence, Role
from cplxdiag.errors import InputError
from cplxdiag.ops.setting import Graph


def split_variant(name: str) -> tuple[str, int]:
    """The backend's own name, and the variant's number, which is 0 for the backend itself."""
    match = re.fullmatch(r"(.+)\+fma([1-9][0-9]{0,3999})", name)
    return (match[1], int(match[2])) if match else (name, 0)


def variant_of(backend: Backend, number: int) -> Backend:
    if backend.live:
        raise InputError(f"{backend.name} is run as it is, so it has no variants.")
    return backend._replace(
        name=f"{backend.name}+fma{number}",
        about=f"{backend.name} with some products fused",
        role=Role.YOURS if backend.role is Role.YOURS else Role.DEFINITION,
        evidence=Evidence.DEFINED,
        roles={},
        evidences={},
        promises={},
        shipped_instead=(),
    )


def contracted(name: str, graph: Graph) -> Graph:
    """The graph of the row with this name, from that of the backend itself."""
    base, number = split_variant(name)
    if not number:
        return graph
    from cplxdiag.graph.contraction import Contraction

    contraction = Contraction(graph)
    if number >= contraction.variants:
        have = (
            f"variants from 1 to {contraction.variants - 1}"
            if contraction.sums
            else "no product to fuse"
        )
        raise InputError(f"there is no {name}: for this op and dtype, {base} has {have}.")
    return contraction.variant(number)
