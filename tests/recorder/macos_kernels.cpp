// One function for each op and dtype: what PyTorch's portable vector class makes of a row.

#include <ATen/cpu/vec/vec_base.h>
#include <ATen/native/Lerp.h>

// The wheel has the class but not the kernels, so each expression follows its kernel's steps.
#define KERNEL_OF(Scalar, name, expression)                                             \
  extern "C" void name(Scalar* result, Scalar* first, Scalar* second, Scalar* third) {  \
    using V = at::vec::Vectorized<Scalar>;                                              \
    V x(*first), y(*second), w(*third);                                                 \
    *result = V(expression)[0];                                                         \
  }
#define KERNEL(op, expression)                                                          \
  KERNEL_OF(c10::complex<float>, op##_complex64, expression)                            \
  KERNEL_OF(c10::complex<double>, op##_complex128, expression)
#define METHOD(op) KERNEL(op, x.op())

KERNEL(div, x / y)
KERNEL(mul, x * y)
KERNEL(pow, x.pow(y))
KERNEL(add, at::vec::fmadd(y, w, x))
KERNEL(sub, at::vec::fmadd(y, V(-*third), x))
KERNEL(lerp, at::native::lerp(*first, *second, *third))
KERNEL(square, x * x)
KERNEL(sigmoid, (V(1) + (V(0) - x).exp()).reciprocal())
KERNEL(asinh, std::asinh(*first))
KERNEL(acosh, std::acosh(*first))
METHOD(abs) METHOD(angle) METHOD(sgn) METHOD(reciprocal)
METHOD(exp) METHOD(exp2) METHOD(expm1)
METHOD(log) METHOD(log2) METHOD(log10) METHOD(log1p)
METHOD(sin) METHOD(cos) METHOD(tan) METHOD(asin) METHOD(atan)
METHOD(sinh) METHOD(cosh) METHOD(tanh) METHOD(atanh)
