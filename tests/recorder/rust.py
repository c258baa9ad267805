"""Rust's num-complex, from Debian's packaged crates."""

import subprocess

from . import expressions, programs

VERSION = "0.4.0"
PART_TYPES = {"complex64": "f32", "complex128": "f64"}
SAME_NAME = "sqrt exp sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"
CALLS = {
    **{op: f"x.{op}()" for op in SAME_NAME.split()},
    "abs": "Z::from(x.norm())",
    "angle": "Z::from(x.arg())",
    "abs2": "Z::from(x.norm_sqr())",
    "log": "x.ln()",
    "pow": "x.powc(y)",
}
MANIFEST = f"""
package = {{ name = "operators", version = "0.0.0", edition = "2021" }}
bin = [{{ name = "operators", path = "operators.rs" }}]
dependencies = {{ num-complex = "={VERSION}" }}
"""
CRATES = [
    "--config=source.crates-io.replace-with='debian'",
    "--config=source.debian.directory='/usr/share/cargo/registry'",
]


def version(backend):
    return f"num-complex {VERSION}, {programs.compiler_version('rustc')}"


def results_in_rust(recording):
    if recording.op in CALLS:
        return CALLS[recording.op]
    if recording.op not in expressions.ARITHMETIC:
        raise NotImplementedError(f"num-complex has no {recording.op}")
    return ", ".join(
        f"Z::from({expressions.spelled(text, '{}.powi({})', '({}. as Part)', 'Z::new(0., {}.)')})"
        for text in expressions.texts(recording, reciprocal="x.inv()")
    )


def record(backend, recording, build_directory):
    part, results = PART_TYPES[recording.dtype], results_in_rust(recording)
    programs.source(build_directory, "operators.rs", part=part, results=results)
    (build_directory / "Cargo.toml").write_text(MANIFEST)
    build = ["cargo", "build", "--quiet", "--release", "--offline", *CRATES]
    subprocess.check_call(build, cwd=build_directory)
    program = build_directory / "target" / "release" / "operators"
    return programs.pipe([program], expressions.pairs(recording))
