"""What `accurate` promises, as errors that can be measured, and operands that strain it."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

from cplxdiag.reference import batch
from cplxdiag.reference.oracle.reference import exact_result
from cplxdiag.reference.status import Status

# The ops that are not measured by the ulps of each part.
BY_MODULUS = {"expm1": 8, "sigmoid": 8}
BY_CONDITION = {"exp2": 8, "pow": 8}
BY_SCALE = {"add": 2, "sub": 2, "lerp": 4}


def limit_of(op):
    in_ulps = 5 if op in ("div", "mul", "reciprocal", "square", "abs2") else 8
    return (BY_MODULUS | BY_CONDITION | BY_SCALE).get(op, in_ulps)


def errors_of(setting, operands, results, engine="auto"):
    """Each result's error in the unit of the op's promise, or 0 where nothing is promised."""
    op, errors = setting.op.name, np.zeros(len(results))
    with np.errstate(all="ignore"):
        condition = _condition(op, operands) if op in BY_CONDITION else np.ones(len(results))
        promised = limit_of(op) * condition * setting.fmt.u < 1
        if setting.ftz:
            promised &= ~_has_subnormal(setting, operands, engine)
        operands, results = [z[promised] for z in operands], results[promised]
        errors[promised] = _errors(setting, operands, results, engine) / condition[promised]
    return errors


def excusing_overflow(setting, operands, results, errors):
    """The errors, less those of parts that fall on the other side of overflow within the limit."""
    errors = errors.copy()
    with np.errstate(all="ignore"):
        for row in np.flatnonzero(np.isinf(errors)):
            if _is_at_overflow(setting, [z[row] for z in operands], results[row]):
                errors[row] = 0
    return errors


def _errors(setting, operands, results, engine):
    op = setting.op.name
    (scores,) = batch.scores(setting, [batch.observed_graph(setting)], operands, engine, results)
    errors = scores.rel_u if op in BY_MODULUS | BY_CONDITION | BY_SCALE else scores.ulp
    errors = np.where(scores.status == Status.UNSPECIFIED, 0, errors)
    return _over_scale(setting, operands, errors, engine) if op in BY_SCALE else errors


def _wide(z):
    return np.asarray(z, np.clongdouble)


def _condition(op, operands):
    if op == "exp2":
        condition = 1 + np.where(
            np.isinf(operands[0]), abs(operands[0].imag), abs(_wide(operands[0]))
        )
    else:
        x, y = map(_wide, operands)
        condition = np.where(x == 0, 1, 1 + abs(y) * (1 + abs(np.log(x))))
    return np.where(np.isfinite(condition), condition, 1)


def _scale(setting, operands):
    return setting.op.scale(*(abs(_wide(z)) for z in operands))


def _over_scale(setting, operands, rel_u, engine):
    """Underflow may add a smallest subnormal to each part."""
    fmt, reference = setting.fmt, batch.references(setting, operands, engine)
    size = np.maximum(abs(_wide(reference)), fmt.smallest_normal)
    underflow = math.sqrt(2) * np.longdouble(fmt.smallest) / fmt.u
    scaled = np.maximum(rel_u * size - underflow, 0) / _scale(setting, operands)
    return np.where(np.isfinite(scaled), scaled, np.where(np.isinf(rel_u), np.inf, 0))


def _has_subnormal(setting, operands, engine):
    """Among the operands' parts, or those of the result to within its error."""
    least = setting.fmt.smallest_normal * (1 + 16 * setting.fmt.u)
    values = np.array([*operands, batch.references(setting, operands, engine)])
    parts = abs(np.concatenate([values.real, values.imag]))
    limits = np.tile([setting.fmt.smallest_normal] * len(operands) + [least], 2)
    return ((parts > 0) & (parts < limits[:, None])).any(axis=0)


def _is_at_overflow(setting, case, got):
    """Whether the result keeps the promise, if an infinity stands for all that is beyond range."""
    op, fmt = setting.op.name, setting.fmt
    exact = exact_result(op, case, fmt)
    if exact.class_only or np.isnan(got) or not np.isfinite(case).all():
        return False
    largest, truths = Fraction(fmt.largest), exact[:2]
    if not all(isinstance(truth, Fraction) or truth == 0 for truth in truths):
        return False
    if op in BY_CONDITION and max(exact.excess) > 0:  # too large for the oracle to relate its parts
        return bool(np.isinf(got))
    size = max(map(abs, truths))
    if op in BY_CONDITION:
        size *= Fraction(*_condition(op, case)[()].as_integer_ratio())
    if op in BY_SCALE:
        size = Fraction(*_scale(setting, case).as_integer_ratio())

    def is_close(part, truth):
        truth = Fraction(truth)
        if op in BY_MODULUS | BY_CONDITION | BY_SCALE:
            allowed = limit_of(op) * Fraction(fmt.u) * size
        else:
            allowed = limit_of(op) * Fraction(2) ** fmt.ulp_exponent(truth)
        if math.isinf(part):
            return (truth if part > 0 else -truth) >= largest - allowed
        return abs(Fraction(part) - truth) <= allowed

    return all(map(is_close, (float(got.real), float(got.imag)), truths))


def thresholds(fmt):
    """Magnitudes at which some formula changes its method, or some value leaves the range."""
    powers = [fmt.precision, 2 * fmt.precision, (fmt.emax + 1) // 4, (fmt.emax + 1) // 2]
    powers += [(-fmt.emin - fmt.precision - 1) // 2, fmt.emax - 1]
    binades = [fmt.emax - 1, fmt.emax + 1, fmt.emax + 2, 2 * fmt.emax - 2, fmt.emax - fmt.etiny]
    binades += [-fmt.emin / 2, -fmt.etiny / 2, -fmt.etiny, 0.5]
    growths = [n * unit + more for n in binades for unit in (1, math.log(2)) for more in (0, 1)]
    ordinary = [0.5, 0.5**0.5, 1, 2, math.pi / 2, math.pi, 2 * math.pi / 3, 3**0.5 / 2]
    ends = [fmt.smallest, fmt.smallest_normal, fmt.largest]
    return [*(2.0**k for k in powers), *(2.0**-k for k in powers), *growths, *ordinary, *ends]


def strained_operands(setting, rows, seed=0):
    """Parts on both sides of the thresholds, at every distance, and points near unit circles."""
    fmt, random = setting.fmt, np.random.default_rng(seed)

    def signs():
        return random.choice([-1, 1], rows)

    def nearly_one():
        return 1 + signs() * 2 ** -random.uniform(0, fmt.precision + 2, rows)

    def part():
        near = random.choice(thresholds(fmt), rows) * nearly_one()
        anywhere = 2 ** random.uniform(fmt.etiny, fmt.emax + 1, rows)
        moderate = 2 ** random.uniform(-fmt.precision, 8, rows)
        kind = random.choice(4, rows, p=[0.5, 0.2, 0.25, 0.05])
        return signs() * np.minimum(np.choose(kind, [near, anywhere, moderate, 0]), fmt.largest)

    def operand():
        parts = np.stack([part(), part()], axis=1)
        angle = signs() * np.pi * 2 ** -(random.uniform(0, 1, rows) ** 4 * fmt.emax / 2)
        centre = random.choice([0, -1], rows)
        on_circle = np.stack([1 + centre - 2 * np.sin(angle / 2) ** 2, np.sin(angle)], axis=1)
        parts = np.where(random.uniform(size=(rows, 1)) < 0.15, on_circle, parts)
        return _as_complex(parts, fmt)

    with np.errstate(all="ignore"):
        operands = [operand() for _ in setting.op.operands]
    if setting.op.name == "pow":
        operands[1][::4] = random.integers(-40, 41, rows)[::4]
    return operands


def special_operands(fmt):
    """Zeros, infinities and NaN beside numbers of every size: the axes, and both sides of cuts."""
    sizes = [0, fmt.smallest, 0.5, 1, 2, 4, 100, 800, fmt.largest, math.inf]
    parts = [*sizes, *(-float(size) for size in sizes), math.nan]
    return _as_complex(np.array(list(product(parts, repeat=2))), fmt)


def _as_complex(parts, fmt):
    return parts.astype(fmt.part_dtype).astype(fmt.carrier.part_dtype).view(fmt.carrier.dtype)[:, 0]
