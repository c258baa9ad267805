#include <complex>

template <typename T>
std::complex<T> divide(std::complex<T> x, std::complex<T> y) {
  T a = x.real(), b = x.imag(), c = y.real(), d = y.imag();
  T denom = c * c + d * d;
  return {(a * c + b * d) / denom, (b * c - a * d) / denom};
}
