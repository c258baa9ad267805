"""Many cases from a file."""

from os import PathLike, fspath
from typing import Unpack

from cplxdiag.api.fusions import array_rows
from cplxdiag.api.options import Options, models_from, named_format, setting_from
from cplxdiag.diagnose.saved_results import check_saved_in_full
from cplxdiag.formats.environment import default_environment
from cplxdiag.inputs.tables.rows import read_rows
from cplxdiag.ops.registry import op_named
from cplxdiag.sweep.table import Table, TableSummary, summarize_table

__all__ = ["compare_file"]


def read_table(
    op: str, path: str | PathLike[str], fusions: bool = False, **options: Unpack[Options]
) -> Table:
    known = op_named(op)
    scalar = known.scalar_operand if options.get("scalar") else None
    fmt = named_format(options.get("dtype"))
    rows = read_rows(fspath(path), known.operands, known.defaults, fmt, scalar)
    setting = setting_from(op, options, rows.fmt)
    models = models_from(
        setting, options, ["all"], setting.has_complex_alpha(rows.operands), fusions
    )
    check_saved_in_full(setting, rows, dtype_given=fmt is not None)
    table = Table(setting, models, rows.operands, rows.observed, rows.lines, rows.remarks)
    if not fusions:
        return table
    models, searches = array_rows(setting, options, models, rows.operands, rows.observed)
    return table._replace(models=models, fusions=searches)


@default_environment()
def compare_file(
    op: str, path: str | PathLike[str], *, fusions: bool = False, **options: Unpack[Options]
) -> TableSummary:
    """A summary of each backend on the rows of a CSV, TSV, .npy or .npz file."""
    return summarize_table(read_table(op, path, fusions, **options))
