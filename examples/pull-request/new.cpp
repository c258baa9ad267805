#include <complex>

// The proposal: no branch and a single division, so that loops vectorise.
template <typename T>
std::complex<T> divide(std::complex<T> x, std::complex<T> y) {
  T a = x.real(), b = x.imag(), c = y.real(), d = y.imag();
  T norm = c * c + d * d;
  T scale = 1 / norm;
  return {(a * c + b * d) * scale, (b * c - a * d) * scale};
}
