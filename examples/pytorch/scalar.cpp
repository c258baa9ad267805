#include <c10/util/complex.h>

template <typename T>
c10::complex<T> divide(c10::complex<T> x, c10::complex<T> y) { return x / y; }
