"""Hard inputs as a CSV or .npz file that `compare --input` reads."""

import csv
import io
import zipfile
from pathlib import Path

import numpy as np

from cplxdiag.errors import InputError
from cplxdiag.formats.arrays import Array
from cplxdiag.formats.files import check_output_path, write_whole
from cplxdiag.formats.floats import BINARY16, Format
from cplxdiag.inputs.tables.columns import DTYPE, EXPECTED, REASON, Signature, role_of
from cplxdiag.ops.setting import Setting
from cplxdiag.sweep.hard_inputs.selection import hard_inputs
from cplxdiag.sweep.run import Sweep


def check_can_save(setting: Setting, path: Path) -> None:
    check_output_path(path, "--save-cases", (".csv", ".npz"))
    signature = Signature(tuple(setting.op.operands), ())
    for title in (EXPECTED, DTYPE, REASON):
        if role := role_of(title, signature):
            raise InputError(f"--save-cases writes a column {title}, so rename {role.name}.")


def save_cases_of(sweep: Sweep, path: Path) -> int:
    """Gives how many there are."""
    setting, cases = sweep.plan.setting, hard_inputs(sweep)
    values = dict(zip(setting.op.operands, cases.operands, strict=True))
    values[EXPECTED] = cases.expected
    if path.suffix.lower() == ".csv":
        write_whole(path, _csv(values, setting.fmt, cases.reasons))
    else:
        write_whole(path, _npz(values, setting, cases.reasons))
    return len(cases.reasons)


def _parts(name: str, z: Array) -> dict[str, Array]:
    return {f"{name}_re": z.real, f"{name}_im": z.imag}


def _csv(values: dict[str, Array], fmt: Format, reasons: list[str]) -> bytes:
    """Each part has the digits of its value as a double, so it is exact in any dtype."""
    columns = {
        title: part.tolist()
        for name, z in values.items()
        for title, part in _parts(name, z).items()
    }
    columns |= {DTYPE: [fmt.dtype] * len(reasons), REASON: reasons}
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()


def _npz(values: dict[str, Array], setting: Setting, reasons: list[str]) -> bytes:
    """NumPy has no complex32, so such a value is two arrays of float16."""
    arrays: dict[str, Array] = {}
    for name, z in values.items():
        if setting.operand_formats.get(name, setting.fmt) is BINARY16:
            arrays |= {title: part.astype(np.float16) for title, part in _parts(name, z).items()}
        else:
            arrays[name] = z
    arrays[REASON] = np.array(reasons, str)
    # Not numpy.savez, which would take an operand named `file` for its own argument.
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w") as archive:
        for title, array in arrays.items():
            with archive.open(f"{title}.npy", "w") as member:
                np.save(member, array)
    return contents.getvalue()
