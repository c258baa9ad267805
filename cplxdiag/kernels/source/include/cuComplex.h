// Stands in for CUDA's header of this name, with the same order of operations.

#pragma once

#include <cuda_runtime.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = float2;

#define CPLXDIAG_CU_COMPLEX(Pair, Real, f)                                                 \
  inline Pair make_##Pair(Real re, Real im) { return {re, im}; }                           \
  inline Real cuCreal##f(Pair z) { return z.x; }                                           \
  inline Real cuCimag##f(Pair z) { return z.y; }                                           \
  inline Pair cuConj##f(Pair z) { return {z.x, -z.y}; }                                    \
  inline Pair cuCadd##f(Pair a, Pair b) { return {a.x + b.x, a.y + b.y}; }                 \
  inline Pair cuCsub##f(Pair a, Pair b) { return {a.x - b.x, a.y - b.y}; }                 \
  inline Pair cuCmul##f(Pair a, Pair b) {                                                  \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                 \
  }                                                                                        \
  inline Pair cuCdiv##f(Pair a, Pair b) {                                                  \
    Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                        \
    a = {a.x * scale, a.y * scale};                                                        \
    b = {b.x * scale, b.y * scale};                                                        \
    Real inverse = 1 / (b.x * b.x + b.y * b.y);                                            \
    return {(a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse};         \
  }                                                                                        \
  Real cuCabs##f(Pair z); /* It has no body here, so a function that calls it is refused. */
CPLXDIAG_CU_COMPLEX(cuFloatComplex, float, f)
CPLXDIAG_CU_COMPLEX(cuDoubleComplex, double, )

inline cuComplex make_cuComplex(float re, float im) { return {re, im}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return {float(z.x), float(z.y)}; }
