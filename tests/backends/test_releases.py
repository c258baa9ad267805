"""NAME@VERSION, and what older releases are known to have returned."""

import numpy as np
import pytest

import cplxdiag
from cplxdiag import InputError, emulate
from cplxdiag.backends.models import obstacle, trace
from cplxdiag.backends.registry import BACKENDS, OLD_RELEASES, backend_named, releases_of
from cplxdiag.backends.releases import bare_name
from tests.recorder import store
from tests.support import cli, setting_of


def names(backends, op="abs", operands=(1,), **options):
    outcomes = cplxdiag.compare(op, *operands, backends=backends, **options).outcomes
    return [outcome.model.name for outcome in outcomes]


@pytest.mark.parametrize(
    ("name", "version", "is_scaled"),
    [
        ("torch-avx2@1.13", "1.13.1", False),
        ("torch-avx2@1.13.1", "1.13.1", False),
        ("torch-avx2@1", "1.13.1", False),
        ("torch-avx2@2.1", "2.1.2", True),
        ("torch-avx2@2.13", "2.13.0", True),
        ("torch-avx2@2.13.0+cpu", "2.13.0", True),
        ("torch-vsx@2.1", "2.1.2", False),
    ],
)
def test_a_version_selects_its_formulas(name, version, is_scaled):
    assert backend_named(name).versions == (version,)
    assert names(name) == [name]
    assert np.isfinite(emulate("abs", 1e20 + 1e10j, backend=name, dtype="complex64")) == is_scaled


@pytest.mark.parametrize("version", ["2.2", "2.1.0", "2.", "", "latest"])
def test_a_release_that_was_not_recorded_is_refused(version):
    with pytest.raises(InputError, match=r"Choose from: 2\.1\.2, 2\.13\.0\."):
        backend_named(f"torch-vsx@{version}")


def test_patterns_take_older_releases_only_when_asked():
    assert not any("@" in name for name in names("all,torch-*"))
    assert names("torch-vsx@*") == ["torch-vsx@2.1"]


def test_a_release_has_fused_variants():
    assert names("torch-avx2@1.13+fma1") == ["torch-avx2@1.13+fma1"]


def test_what_a_release_lacks_is_refused():
    with pytest.raises(InputError, match="has no log1p"):
        names("torch-avx2@1.13", "log1p")
    with pytest.raises(InputError, match="approximate reciprocal"):
        names("torch-avx2@2.6", "div", (1, 3), dtype="complex64")
    assert names("torch-avx2@2.6", "div", (1, 3)) == ["torch-avx2@2.6"]


@pytest.mark.parametrize(("op", "z"), [("reciprocal", np.inf), ("sigmoid", -7742)])
def test_reported_nans_are_mended(op, z):
    assert np.isnan(emulate(op, z, backend="torch-avx2@2.6"))
    assert emulate(op, z, backend="torch-avx2@2.7") == 0


def test_a_reported_tanh_near_a_pole_is_mended():
    def tanh(backend):
        return emulate("tanh", 0.0396193 + 1.5585054j, backend=backend, dtype="complex64")

    assert tanh("torch-cuda@2.6") == pytest.approx(23.0373 + 7.1386j, abs=1e-4)
    assert tanh("torch-cuda") == pytest.approx(23.037569 + 7.138646j, abs=1e-5)


def test_the_catalogue_lists_each_version_once():
    releases = cli("backends torch-vsx --op div --json").json["releases"]
    assert releases == {"torch-vsx@2.1": ["2.1.2"], "torch-vsx": ["2.13.0"]}
    for name, backend in BACKENDS.items():
        versions = [version for entry in releases_of(name) for version in entry.versions]
        assert len(versions) == len(set(versions))
        assert releases_of(name)[-1] is backend or name == "numpy"  # see docs/backends.md


@pytest.mark.parametrize("name", OLD_RELEASES)
def test_each_formula_of_its_own_was_recorded(name):
    old, new = OLD_RELEASES[name], BACKENDS[bare_name(name)]
    recorded = {(recording.op, recording.dtype) for recording in store.load(name)}
    changed = [op for op in old.formulas if old.formulas[op] is not new.formulas.get(op)]
    assert changed
    for op in (op for op in changed if not old.evidence_of(op).is_unchecked):
        for dtype in ("complex64", "complex128"):
            setting = setting_of(op, dtype)
            if (op, dtype) not in recorded and not obstacle(old, setting):
                assert trace(old, setting).formula == trace(new, setting).formula, (op, dtype)


def test_an_older_release_is_named_even_if_other_backends_match():
    command = "compare --op tanh 0.0396193+1.5585054j --dtype complex64 --observed 23.0373+7.1386j"
    seen = cli(command, "--json").json["observed"]
    (old,) = [name for name in seen["matches"] if name.startswith("torch-cuda")]
    assert "libcxx" in seen["matches"]
    assert seen["mended_in"][old].startswith("PyTorch 2.")
