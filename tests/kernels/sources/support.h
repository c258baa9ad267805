// Shared by the written kernels and the random ones. Nothing here depends on a NaN's sign or on
// which zero fmax prefers, since two builds of one source may differ in those.

#include <math.h>
#include <stdint.h>
#include <string.h>

template <typename T> struct Pair { T re, im; };

template <typename T> struct Layout;
template <> struct Layout<float> {
  using Bits = uint32_t;
  using Complex = _Complex float;
  enum { fraction = 23, bias = 127 };
};
template <> struct Layout<double> {
  using Bits = uint64_t;
  using Complex = _Complex double;
  enum { fraction = 52, bias = 1023 };
};
template <typename T> using Bits = typename Layout<T>::Bits;
template <typename T> constexpr Bits<T> SIGN = Bits<T>(1) << (8 * sizeof(T) - 1);

template <typename T> T tame(T v) { return v != v ? T(1.5) : v; }
template <typename T> Bits<T> bits(T v) { return __builtin_bit_cast(Bits<T>, tame(v)); }
template <typename T> T from_bits(Bits<T> b) { return __builtin_bit_cast(T, b); }
template <typename T> T unsigned_zero(T v) { return v == 0 ? T(0) : v; }
template <typename T> T within(T v, double limit) { return fabs(v) < limit ? v : T(3); }

#define KERNEL(name) template <typename T> Pair<T> name(Pair<T> x, const Pair<T>& y)
