// Stands in for the scalar and vector parts of CUDA, so that device functions compile as C++.

#pragma once

#include <cplxdiag/entry.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

#define __host__
#define __device__
#define __global__ inline
#define __constant__ const
#define __shared__ static
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)

#define CPLXDIAG_VECTORS(name, Part)                                                        \
  struct name##2 { Part x, y; };                                                            \
  struct name##3 { Part x, y, z; };                                                         \
  struct name##4 { Part x, y, z, w; };                                                      \
  inline name##2 make_##name##2(Part x, Part y) { return {x, y}; }                          \
  inline name##3 make_##name##3(Part x, Part y, Part z) { return {x, y, z}; }               \
  inline name##4 make_##name##4(Part x, Part y, Part z, Part w) { return {x, y, z, w}; }
CPLXDIAG_VECTORS(float, float)
CPLXDIAG_VECTORS(double, double)
CPLXDIAG_VECTORS(int, int)
CPLXDIAG_VECTORS(uint, unsigned)

// For the file's __global__ functions, which only have to compile.
extern const uint3 threadIdx, blockIdx, blockDim, gridDim;
void __syncthreads();

namespace cplxdiag {

template <> struct VectorPair<float> { using type = float2; };
template <> struct VectorPair<double> { using type = double2; };

// No compiler fuses a product through a volatile.
template <typename Real>
Real rounded(Real value) {
  volatile Real kept = value;
  return kept;
}

}  // namespace cplxdiag

#define CPLXDIAG_ROUNDED(letter, Real, suffix)                                          \
  inline Real __##letter##add_rn(Real a, Real b) {                                      \
    return cplxdiag::rounded(a) + cplxdiag::rounded(b);                                 \
  }                                                                                     \
  inline Real __##letter##sub_rn(Real a, Real b) {                                      \
    return cplxdiag::rounded(a) - cplxdiag::rounded(b);                                 \
  }                                                                                     \
  inline Real __##letter##mul_rn(Real a, Real b) { return cplxdiag::rounded(a * b); }   \
  inline Real __##letter##div_rn(Real a, Real b) { return a / b; }                      \
  inline Real __##letter##rcp_rn(Real a) { return 1 / a; }                              \
  inline Real __##letter##sqrt_rn(Real a) { return sqrt##suffix(a); }                   \
  inline Real __fma##suffix##_rn(Real a, Real b, Real c) { return fma##suffix(a, b, c); } \
  inline Real max(Real a, Real b) { return fmax##suffix(a, b); }                        \
  inline Real min(Real a, Real b) { return fmin##suffix(a, b); }
CPLXDIAG_ROUNDED(f, float, f)
CPLXDIAG_ROUNDED(d, double, )

inline int max(int a, int b) { return a > b ? a : b; }
inline int min(int a, int b) { return a < b ? a : b; }
inline float __double2float_rn(double value) { return value; }
inline float __int2float_rn(int value) { return value; }
inline float __saturatef(float value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline long long __double_as_longlong(double value) { return __builtin_bit_cast(long long, value); }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
inline int __double2hiint(double value) { return __double_as_longlong(value) >> 32; }
inline int __double2loint(double value) { return __double_as_longlong(value); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

// The GPU approximates these in ways that are not published. They have no body, so that a file
// which uses them compiles, and a function which does is refused.
float __fdividef(float, float), rsqrtf(float), __frsqrt_rn(float), rhypotf(float, float);
double rsqrt(double), rhypot(double, double);
#define __expf cuda_fast_expf
#define __logf cuda_fast_logf
#define __sinf cuda_fast_sinf
#define __cosf cuda_fast_cosf
#define __powf cuda_fast_powf
float __expf(float), __logf(float), __sinf(float), __cosf(float), __powf(float, float);
