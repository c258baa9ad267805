"""Plain loops over mpmath and gmpy2. They get the backends' results for nothing."""

import gmpy2
import mpmath

_MPMATH = {
    "div": lambda x, y: x / y,
    "mul": lambda x, y: x * y,
    "lerp": lambda start, end, weight: start + weight * (end - start),
    "add": lambda x, y, alpha: x + alpha * y,
    "reciprocal": lambda z: 1 / z,
}


def mpmath_errors(op, precision, cases, results):
    """Each result's ulp and rel_u. `results` has a list for each backend."""
    function, errors = _MPMATH[op], []
    with mpmath.workprec(2 * precision + 24):
        for case, *values in zip(cases, *results, strict=True):
            exact = function(*map(mpmath.mpc, case))
            parts = exact.real, exact.imag
            ulps = [mpmath.ldexp(1, mpmath.frexp(part)[1] - precision) for part in parts]
            unit = mpmath.ldexp(abs(exact), -precision)
            for value in values:
                gap = mpmath.mpc(value) - exact
                ulp = max(abs(gap.real) / ulps[0], abs(gap.imag) / ulps[1])
                errors.append((float(ulp), float(abs(gap) / unit)))
    return errors


def gmpy2_emulate(precision, xs, ys):
    """The vsx division."""
    results = []
    with gmpy2.context(precision=precision):
        for x, y in zip(xs, ys, strict=True):
            a, b, c, d = map(gmpy2.mpfr, (x.real, x.imag, y.real, y.imag))
            norm = c * c + d * d
            results.append(complex(gmpy2.fma(b, d, a * c) / norm, gmpy2.fma(a, -d, b * c) / norm))
    return results


def gmpy2_correctly_rounded(precision, xs, ys):
    with gmpy2.context(precision=precision):
        return [complex(gmpy2.mpc(x) / gmpy2.mpc(y)) for x, y in zip(xs, ys, strict=True)]


def gmpy2_ulp_error(precision, xs, ys, observed):
    def ulps(got, exact):
        return float(gmpy2.mul_2exp(abs(exact - got), precision) / 2.0 ** gmpy2.get_exp(exact))

    errors = []
    with gmpy2.context(precision=precision + 24):
        for x, y, got in zip(xs, ys, observed, strict=True):
            exact = gmpy2.mpc(x) / gmpy2.mpc(y)
            errors.append(max(ulps(got.real, exact.real), ulps(got.imag, exact.imag)))
    return errors
