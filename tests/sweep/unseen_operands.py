"""Hard operands within a range, made with none of the package's samplers or landmarks."""

import numpy as np

POINTS = np.array([0, 1, -1, 1j, -1j, 0.5, -0.5, 2, -2])


@np.errstate(all="ignore")
def unseen_operands(ranges, zero_parts, dtype, rows, seed):
    """An array of about `rows` values for each operand that `ranges` names."""
    random = np.random.default_rng(seed)
    real = np.dtype(f"float{int(dtype.removeprefix('complex')) // 2}")
    count = rows // 9

    def signs():
        return random.choice([-1.0, 1.0], count)

    def between(low, high):
        return signs() * 2 ** random.uniform(np.log2(low), np.log2(high), count)

    def nudge():
        """Zero, or of any size: half of them within the precision of 1."""
        sizes = [
            0,
            between(np.finfo(real).eps / 4, 1),
            between(np.finfo(real).smallest_subnormal, 1),
        ]
        return np.choose(random.choice([0, 1, 1, 2], count), sizes) * signs()

    def at_an_end(low, high):
        ends = [low * (1 + abs(nudge())), high / (1 + abs(nudge()))]
        return signs() * np.choose(random.integers(0, 2, count), ends)

    def either_way(first, second):
        swap = random.random(count) < 0.5
        return np.where(swap, second, first), np.where(swap, first, second)

    def kinds(low, high, previous):
        point = random.choice(POINTS, count)
        angle = np.where(random.random(count) < 0.5, nudge(), random.uniform(-np.pi, np.pi, count))
        on_circle = np.exp(1j * angle) * random.choice([1, -1, 1j, -1j, 0.5], count) * (1 + nudge())
        period = np.pi / 2 / random.choice([1, np.log(2)], count)
        multiple = np.rint(between(1, max(min(high, 1e6), 2)) / period) * period
        size, ordinary = between(low, high), np.clip(1, low, high)
        # The operand before, turned by a right angle or mirrored, so that products cancel.
        related = np.where(random.random(count) < 0.5, previous, previous.conj())
        related = related * random.choice([1, -1, 1j, -1j], count)
        return [
            (between(low, high), between(low, high)),
            (size * random.random(count), size * random.normal(size=count)),
            (ordinary * random.normal(size=count), ordinary * random.normal(size=count)),
            (at_an_end(low, high), at_an_end(low, high)),
            either_way(np.where(signs() > 0, at_an_end(low, high), between(0.1, 30)), nudge()),
            (point.real + nudge(), point.imag + nudge()),
            either_way(multiple * (1 + nudge()), nudge()),
            (on_circle.real - random.integers(0, 2, count), on_circle.imag),
            (related.real * (1 + nudge()), related.imag * (1 + nudge())),
        ]

    operands, ends = {}, [next(iter(ranges.values()))[end] for end in ("low", "high")]
    previous = between(0.1, 10) + 1j * between(0.1, 10)
    previous[::2] = (at_an_end(*ends) + 1j * at_an_end(*ends))[::2]
    for name, span in ranges.items():
        low, high = span["low"], span["high"]
        pairs = np.concatenate(kinds(low, high, previous), axis=1)
        # Half of the rows mix the kinds among the operands. The last kind stays beside its source.
        mixed = np.flatnonzero(random.random(8 * count) < 0.5)
        pairs[:, mixed] = pairs[:, random.permutation(mixed)]
        zero = (abs(pairs) < low) & (random.random(pairs.shape) < 0.7) & (name in zero_parts)
        zero &= ~zero[::-1]
        inside = np.where(zero, 0, np.clip(np.nan_to_num(abs(pairs), nan=1), low, high))
        values = np.empty(pairs.shape[1], "complex128" if dtype == "complex128" else "complex64")
        values.real, values.imag = np.copysign(inside, pairs).astype(real)
        operands[name], previous = values, values[-count:].astype(complex)
    return operands
