// Stands in for CUDA's binary16 types. Each operation rounds once.

#pragma once

#include <cuda_runtime.h>

struct __half {
  _Float16 value;

  __half() = default;
  template <typename Number, typename = decltype(static_cast<_Float16>(Number()))>
  __half(Number number) : value(number) {}
  operator float() const { return value; }
};
struct __half2 { __half x, y; };
using half = __half;
using half2 = __half2;

template <> struct cplxdiag::VectorPair<_Float16> { using type = __half2; };

inline __half __float2half(float value) { return value; }
inline __half __float2half_rn(float value) { return value; }
inline __half __double2half(double value) { return value; }
inline float __half2float(__half h) { return h; }
inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
inline __half2 __half2half2(__half h) { return {h, h}; }
inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline __half2 __float22half2_rn(float2 z) { return {z.x, z.y}; }
inline float2 __half22float2(__half2 z) { return {z.x, z.y}; }
inline __half __low2half(__half2 z) { return z.x; }
inline __half __high2half(__half2 z) { return z.y; }
inline float __low2float(__half2 z) { return z.x; }
inline float __high2float(__half2 z) { return z.y; }
inline __half2 __low2half2(__half2 z) { return {z.x, z.x}; }
inline __half2 __high2half2(__half2 z) { return {z.y, z.y}; }
inline __half2 __lowhigh2highlow(__half2 z) { return {z.y, z.x}; }
inline unsigned short __half_as_ushort(__half h) { return __builtin_bit_cast(unsigned short, h); }
inline __half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(__half, bits); }

#define CPLXDIAG_HALF_OPERATOR(name, name2, op)                                             \
  inline __half name(__half a, __half b) { return _Float16(a.value op b.value); }           \
  inline __half name##_rn(__half a, __half b) { return name(a, b); }                        \
  inline __half2 name2(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }   \
  inline __half operator op(__half a, __half b) { return name(a, b); }                      \
  inline __half2 operator op(__half2 a, __half2 b) { return name2(a, b); }                  \
  inline __half& operator op##=(__half& a, __half b) { return a = name(a, b); }             \
  inline __half2& operator op##=(__half2& a, __half2 b) { return a = name2(a, b); }
CPLXDIAG_HALF_OPERATOR(__hadd, __hadd2, +)
CPLXDIAG_HALF_OPERATOR(__hsub, __hsub2, -)
CPLXDIAG_HALF_OPERATOR(__hmul, __hmul2, *)
CPLXDIAG_HALF_OPERATOR(__hdiv, __h2div, /)

inline __half __hneg(__half h) { return _Float16(-h.value); }
inline __half operator-(__half h) { return __hneg(h); }
inline __half2 __hneg2(__half2 z) { return {-z.x, -z.y}; }
inline __half2 operator-(__half2 z) { return __hneg2(z); }
inline __half __habs(__half h) { return fabsf(h); }
inline __half2 __habs2(__half2 z) { return {__habs(z.x), __habs(z.y)}; }
inline __half __hmax(__half a, __half b) { return fmaxf(a, b); }
inline __half __hmin(__half a, __half b) { return fminf(a, b); }
inline __half hsqrt(__half h) { return sqrtf(h); }
inline bool __hisnan(__half h) { return h.value != h.value; }
inline int __hisinf(__half h) { return (h.value == INFINITY) - (h.value == -INFINITY); }
inline bool __heq(__half a, __half b) { return a.value == b.value; }
inline bool __hlt(__half a, __half b) { return a.value < b.value; }
inline bool __hle(__half a, __half b) { return a.value <= b.value; }
inline bool __hgt(__half a, __half b) { return a.value > b.value; }
inline bool __hge(__half a, __half b) { return a.value >= b.value; }

// binary64 never rounds such a sum onto a binary16 midpoint, so rounding twice is harmless.
inline __half __hfma(__half a, __half b, __half c) {
  return fma(double(a.value), double(b.value), double(c.value));
}
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
