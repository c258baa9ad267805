// What Metal has without any #include: its keywords, scalars and vectors. It needs Clang.

#pragma once

#include <cplxdiag/entry.h>

#define constant const
#define device
#define thread
#define threadgroup
#define kernel inline

using half = _Float16;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

consteval half operator""h(long double value) { return value; }

template <typename To, typename From>
constexpr To as_type(From value) { return __builtin_bit_cast(To, value); }

namespace metal {

template <typename Part, int count> struct Parts;
template <typename Part> struct Parts<Part, 2> { Part x, y; };
template <typename Part> struct Parts<Part, 3> { Part x, y, z; };
template <typename Part> struct Parts<Part, 4> { Part x, y, z, w; };

#define CPLXDIAG_SWIZZLE(a, b)                                             \
  constexpr vec<Part, 2> get_##a##b() const { return {this->a, this->b}; } \
  void set_##a##b(vec<Part, 2> pair) { this->a = pair.x, this->b = pair.y; } \
  __declspec(property(get = get_##a##b, put = set_##a##b)) vec<Part, 2> a##b;

#define CPLXDIAG_ARITHMETIC(op)                                            \
  friend constexpr vec operator op(vec a, vec b) {                         \
    for (int i = 0; i < count; i++) a[i] = a[i] op b[i];                   \
    return a;                                                              \
  }                                                                        \
  constexpr vec& operator op##=(vec other) { return *this = *this op other; }

#define CPLXDIAG_TEST(op)                                                  \
  friend constexpr vec<bool, count> operator op(vec a, vec b) {            \
    vec<bool, count> holds(false);                                         \
    for (int i = 0; i < count; i++) holds[i] = a[i] op b[i];               \
    return holds;                                                          \
  }

template <typename Type>
concept Scalar = __is_arithmetic(Type) || __is_same(Type, half);

template <typename Part, int count>
struct vec : Parts<Part, count> {
  vec() = default;

  template <Scalar... Values>
    requires(sizeof...(Values) == count)
  constexpr vec(Values... values) : Parts<Part, count>{Part(values)...} {}

  template <Scalar Value>
  constexpr vec(Value value) : Parts<Part, count>{} {
    for (int i = 0; i < count; i++) (*this)[i] = value;
  }

  template <typename Other>
  constexpr explicit vec(vec<Other, count> other) : Parts<Part, count>{} {
    for (int i = 0; i < count; i++) (*this)[i] = other[i];
  }

  constexpr vec(vec<Part, 2> low, vec<Part, 2> high)
    requires(count == 4)
      : vec(low.x, low.y, high.x, high.y) {}

  constexpr Part& operator[](int i) {
    if constexpr (count > 3) if (i == 3) return this->w;
    if constexpr (count > 2) if (i == 2) return this->z;
    return i ? this->y : this->x;
  }
  constexpr Part operator[](int i) const { return vec(*this)[i]; }

  constexpr vec operator-() const {
    vec negated = *this;
    for (int i = 0; i < count; i++) negated[i] = -negated[i];
    return negated;
  }
  constexpr vec operator!() const { return *this == vec(0); }

  CPLXDIAG_SWIZZLE(x, x) CPLXDIAG_SWIZZLE(x, y) CPLXDIAG_SWIZZLE(y, x) CPLXDIAG_SWIZZLE(y, y)
  CPLXDIAG_SWIZZLE(z, w) CPLXDIAG_SWIZZLE(w, z) CPLXDIAG_SWIZZLE(x, z) CPLXDIAG_SWIZZLE(y, w)
  CPLXDIAG_ARITHMETIC(+) CPLXDIAG_ARITHMETIC(-) CPLXDIAG_ARITHMETIC(*) CPLXDIAG_ARITHMETIC(/)
  CPLXDIAG_ARITHMETIC(&) CPLXDIAG_ARITHMETIC(|) CPLXDIAG_ARITHMETIC(^)
  CPLXDIAG_ARITHMETIC(<<) CPLXDIAG_ARITHMETIC(>>)
  CPLXDIAG_TEST(==) CPLXDIAG_TEST(!=) CPLXDIAG_TEST(<) CPLXDIAG_TEST(<=) CPLXDIAG_TEST(>)
  CPLXDIAG_TEST(>=) CPLXDIAG_TEST(&&) CPLXDIAG_TEST(||)
};

}  // namespace metal

#define CPLXDIAG_VECTORS(Part)          \
  using Part##2 = metal::vec<Part, 2>;  \
  using Part##3 = metal::vec<Part, 3>;  \
  using Part##4 = metal::vec<Part, 4>;
CPLXDIAG_VECTORS(float) CPLXDIAG_VECTORS(half) CPLXDIAG_VECTORS(bool) CPLXDIAG_VECTORS(int)
CPLXDIAG_VECTORS(uint) CPLXDIAG_VECTORS(short) CPLXDIAG_VECTORS(ushort) CPLXDIAG_VECTORS(long)

template <> struct cplxdiag::VectorPair<float> { using type = float2; };
template <> struct cplxdiag::VectorPair<half> { using type = half2; };
