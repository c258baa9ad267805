"""Seeded random kernels, free of undefined behaviour, in the terms of sources/support.h."""

import random

REALS = ["a", "b", "c", "d", "t[0]", "t[1]", "t[2]", "t[3]"]
INTEGERS = {"i": "int32_t", "u": "uint32_t", "l": "int64_t", "m": "uint64_t", "s": "int8_t"}
TYPES = [*INTEGERS.values(), "uint8_t", "int16_t", "uint16_t"]
MASKS = ["1", "255", "0xff00", "0x7fffffff", "0x80000000u", "~0ull << 52", "0x5a5a5a5a5a5aull"]
TESTS = ["<", "<=", ">", ">=", "==", "!="]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def spelled(self, forms, depth):
        """Each of R, N and C in the form becomes a real, an integer or a condition."""
        fillers = {"R": self.real, "N": self.integer, "C": self.condition}
        first, *pieces = self.pick(forms).split("$")
        return first + "".join(fillers[piece[0]](depth - 1) + piece[1:] for piece in pieces)

    def real(self, depth):
        if depth <= 0:
            return self.pick(REALS)
        forms = [
            *("($R + $R)", "($R - $R)", "($R * $R)", "($R / $R)", "($R * $R + $R)") * 2,
            *(
                "($R - $R * $R)",
                "(-$R)",
                "fabs($R)",
                "sqrt($R)",
                "fma($R, $R, $R)",
                "($R * T(0.1))",
            ),
            *("($C ? $R : $R)", "copysign($R, tame($R))", "unsigned_zero(fmax($R, $R))"),
            *("floor($R)", "T($N)", "t[$N & 3]", "from_bits<T>(bits($R) ^ SIGN<T>)"),
            *("tame(from_bits<T>(bits($R) & $N))", "tame(from_bits<T>(bits($R) | $N))"),
            *("ldexp($R, int8_t($N))", "T(float($R))"),
        ]
        return self.spelled(forms, depth)

    def integer(self, depth):
        if depth <= 0:
            return self.pick([*INTEGERS])
        type, wide = self.pick(TYPES), self.pick(["uint32_t", "uint64_t"])
        count, divisor = self.random.randrange(32), self.pick([2, 3, 8, -5, 1000])
        forms = [
            *(f"{type}({wide}($N) {operator} {wide}($N))" for operator in "+-*&|^"),
            *(f"($N {operator} ({self.pick(MASKS)}))" for operator in "&|^"),
            *(f"({wide}($N) << {count})", f"($N >> {count})", "($N >> ($N & 31))", "(~$N)"),
            *(f"{type}({wide}($N) << ($N & 31))", f"(int32_t($N) / {divisor})"),
            *(f"(int32_t($N) % {divisor})", "(uint32_t($N) / (uint32_t($N) | 1))", "($N / 4)"),
            *("bits($R)", f"{type}(bits($R) >> {count})", "int32_t(within($R, 2e9))"),
            *(f"{type}(-int($C))", f"($C ? {count} : $N)", f"{type}($N)"),
        ]
        return self.spelled(forms, depth)

    def condition(self, depth):
        test = self.pick(TESTS)
        forms = [f"($R {test} $R)", f"(fabs($R) {test} fabs($R))", f"($N {test} $N)", "($N < 0)"]
        if depth > 0:
            forms += ["($C && $C)", "($C || $C)", "(!$C)", "($C != $C)", "isinf($R)", "isnan($R)"]
        return self.spelled(forms, depth)

    def statement(self, depth, in_loop):
        forms = [f"{self.pick(REALS)} = $R;"] * 4 + [f"{self.pick([*INTEGERS])} = $N;"] * 2
        forms += ["t[$N & 3] = $R;", "($C ? a : t[1]) = $R;", "if ($C && $C) return {$R, $R};"]
        forms += ["if ($C) break;", "if ($C) continue;"] * in_loop
        if depth == 0 or self.random.random() < 0.6:
            return self.spelled(forms, 3)
        kind = self.pick(["if", "if", "for", "switch"])
        first, second = (self.block(depth - 1, in_loop or kind == "for", 2) for _ in range(2))
        if kind == "if":
            return f"if ({self.condition(2)}) {{ {first} }} else {{ {second} }}"
        if kind == "for":
            return (
                f"for (int k = 0; k < {self.pick([1, 2, 3])}; k++) {{ T e = a; {first} b += e; }}"
            )
        cases = f"case 0: {first} case 2: d = -d; break; case 3: break; default: {second}"
        return f"switch ({self.integer(1)} & 3) {{ {cases} }}"

    def block(self, depth, in_loop, length):
        return "\n".join(self.statement(depth, in_loop) for _ in range(length))


def random_kernel(seed):
    integers = "".join(
        f"{type} {name} = bits({REALS[place % 4]}) * 0x9e3779b97f4a7c15 >> {place};"
        for place, (name, type) in enumerate(INTEGERS.items())
    )
    return (
        f"KERNEL(random_{seed}) {{ T a = x.re, b = x.im, c = y.re, d = y.im;\n"
        "T t[] = {d, c, b, a};\n"
        f"{integers}\n{Writer(seed).block(2, False, 6)}\n"
        "Bits<T> all = bits(t[0]) ^ bits(t[1]) ^ bits(t[2]) ^ bits(t[3]) ^ i ^ u ^ l ^ m ^ s;\n"
        "return {a, from_bits<T>((all ^ bits(b) * 3 ^ bits(c) * 5 ^ bits(d) * 7) >> 2)}; }\n"
    )
