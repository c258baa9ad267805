// Calls a kernel on operands that are given as arrays of two parts, whatever pairs it takes.
// This comes before the user's file, so that their macros do not reach it.

#pragma once

namespace c10 {
struct Half;
template <typename Real>
struct complex;
}  // namespace c10

namespace cplxdiag {

// A class, a _Complex or one of the compiler's vectors, with room for just two reals.
template <typename Type, typename Real>
concept PairOf = sizeof(Type) == 2 * sizeof(Real) &&
                 (__is_class(Type) || __is_union(Type) ||
                  requires(Type z) { requires sizeof(z[0]) == sizeof(Real); } ||
                  requires(Type z) { requires sizeof(__real__ z) == sizeof(Real); });

template <typename Type, typename Real>
concept OneOf = __is_same(Type, Real) || (__is_class(Type) && sizeof(Type) == sizeof(Real));

template <typename Pair, typename Real>
Pair pair_of(const Real* parts) {
  alignas(Pair) char bytes[sizeof(Pair)];
  __builtin_memcpy(bytes, parts, sizeof bytes);
  return *reinterpret_cast<Pair*>(bytes);
}

// Becomes whichever pair of its reals a function asks for.
template <typename Real>
struct AnyPair {
  const Real* parts;

  template <PairOf<Real> Pair>
  operator Pair() const { return pair_of<Pair>(parts); }
};

template <typename Result, typename Real>
  requires PairOf<Result, Real> || OneOf<Result, Real>
void store(const Result& value, Real* result) {
  result[1] = 0;
  __builtin_memcpy(result, &value, sizeof value);
}

// The pairs that a template is tried with. kernel.h fills in those that the file knows.
template <typename Real>
struct VectorPair {};

template <typename Real>
struct TorchPair {
  using type = c10::complex<Real>;
};
#ifdef __FLT16_MANT_DIG__
template <>
struct TorchPair<_Float16> {
  using type = c10::complex<c10::Half>;
};
#endif

template <typename Kernel, typename Named, typename Real, typename... Parts>
concept Takes = PairOf<typename Named::type, Real> && requires(Real* result, Parts... operands) {
  store(Kernel::call(pair_of<typename Named::type>(operands)...), result);
};

template <typename Kernel, typename Standard, typename Real, typename... Parts>
void call(Real* result, Parts... operands) {
  if constexpr (Takes<Kernel, VectorPair<Real>, Real, Parts...>) {
    store(Kernel::call(pair_of<typename VectorPair<Real>::type>(operands)...), result);
  } else if constexpr (Takes<Kernel, TorchPair<Real>, Real, Parts...>) {
    store(Kernel::call(pair_of<typename TorchPair<Real>::type>(operands)...), result);
  } else if constexpr (Takes<Kernel, Standard, Real, Parts...>) {
    store(Kernel::call(pair_of<typename Standard::type>(operands)...), result);
  } else if constexpr (requires { store(Kernel::call(AnyPair<Real>{operands}...), result); }) {
    store(Kernel::call(AnyPair<Real>{operands}...), result);
  } else if constexpr (requires { Kernel::call(operands..., result); }) {
    Kernel::call(operands..., result);  // the form that `--emit c` prints
  } else {
    static_assert(sizeof(Real) == 0, "cplxdiag: no call fits");
  }
}

}  // namespace cplxdiag
