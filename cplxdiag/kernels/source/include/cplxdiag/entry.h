// Calls a kernel on operands that are given as arrays of two parts, whatever pairs it takes.
// This comes before the user's file, so that their macros do not reach it. It is C++11, so that
// --cflags may choose any standard.

#pragma once

namespace c10 {
struct Half;
template <typename Real>
struct complex;
}  // namespace c10

namespace cplxdiag {

template <bool>
struct Only {};
template <>
struct Only<true> {
  using type = int;
};

// Of the overloads that are viable, the one with the highest rank is taken.
template <int rank>
struct Rank : Rank<rank - 1> {};
template <>
struct Rank<0> {};

// The size of a part of a pointer (none), of one of the compiler's vectors, of a _Complex or a
// scalar, and of a class, which is taken to have two.
template <typename Type>
constexpr auto part_size(Rank<3>, Type* z) -> decltype(sizeof(**z)) { return 0; }
template <typename Type, typename Only<!__is_class(Type)>::type = 0>
constexpr auto part_size(Rank<2>, Type* z) -> decltype(sizeof((*z)[0])) { return sizeof((*z)[0]); }
template <typename Type, typename Only<!__is_class(Type) && !__is_union(Type)>::type = 0>
constexpr auto part_size(Rank<1>, Type* z) -> decltype(sizeof(__real__ *z)) {
  return sizeof(__real__ *z);
}
template <typename Type>
constexpr auto part_size(Rank<0>, Type*) -> decltype(sizeof(Type)) { return sizeof(Type) / 2; }

template <typename Type, typename Real, int size = sizeof(Type)>
constexpr bool is_pair() {
  return size == 2 * sizeof(Real) && part_size(Rank<3>(), (Type*)nullptr) == sizeof(Real);
}

template <typename Type, typename Real>
constexpr bool is_real() {
  return __is_same(Type, Real) || (__is_class(Type) && sizeof(Type) == sizeof(Real));
}

template <typename Pair, typename Real, typename Only<is_pair<Pair, Real>()>::type = 0>
Pair pair_of(const Real* parts) {
  alignas(Pair) char bytes[sizeof(Pair)];
  __builtin_memcpy(bytes, parts, sizeof bytes);
  return *reinterpret_cast<Pair*>(bytes);
}

// Becomes whichever pair of its reals a function asks for.
template <typename Real>
struct AnyPair {
  const Real* parts;

  template <typename Pair, typename Only<is_pair<Pair, Real>()>::type = 0>
  operator Pair() const { return pair_of<Pair>(parts); }
};

template <typename Result, typename Real,
          typename Only<is_pair<Result, Real>() || is_real<Result, Real>()>::type = 0>
void store(const Result& value, Real* result) {
  result[1] = 0;
  __builtin_memcpy(result, &value, sizeof value);
}

// The pairs that a template is tried with. The CUDA and Metal headers fill in their vectors, and
// kernel.h fills in std::complex.
template <typename Real>
struct VectorPair {};
template <typename Real, typename = void>
struct StandardPair {};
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

// A way to call the kernel, and the next to try if it does not fit. They form a chain, not one set
// of overloads, because merely trying a way may instantiate the kernel with types that break it.
#define CPLXDIAG_WAY(way, next, ...)                                            \
  template <typename Kernel, typename Real, typename... Parts>                  \
  auto way(Rank<1>, Real* result, Parts... operands) -> decltype(__VA_ARGS__) { \
    return __VA_ARGS__;                                                         \
  }                                                                             \
  template <typename Kernel, typename Real, typename... Parts>                  \
  void way(Rank<0>, Real* result, Parts... operands) {                          \
    next<Kernel>(Rank<1>(), result, operands...);                               \
  }
#define CPLXDIAG_WAY_WITH(Named, way, next) \
  CPLXDIAG_WAY(way, next, store(Kernel::call(pair_of<typename Named<Real>::type>(operands)...), result))

template <typename Kernel, typename Real, typename... Parts>
void give_up(Rank<1>, Real*, Parts...) {
  static_assert(sizeof(Real) == 0, "cplxdiag: no call fits");
}
CPLXDIAG_WAY(on_arrays, give_up, Kernel::call(operands..., result))  // as `--emit c` prints it
CPLXDIAG_WAY(on_any_pairs, on_arrays, store(Kernel::call(AnyPair<Real>{operands}...), result))
CPLXDIAG_WAY_WITH(StandardPair, on_standard_pairs, on_any_pairs)
CPLXDIAG_WAY_WITH(TorchPair, on_torch_pairs, on_standard_pairs)
CPLXDIAG_WAY_WITH(VectorPair, call, on_torch_pairs)

}  // namespace cplxdiag
