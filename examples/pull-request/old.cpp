#include <cmath>
#include <complex>

// Smith's method, with one reciprocal in place of two divisions.
template <typename T>
std::complex<T> divide(std::complex<T> x, std::complex<T> y) {
  T a = x.real(), b = x.imag(), c = y.real(), d = y.imag();
  if (std::abs(c) >= std::abs(d)) {
    T ratio = d / c;
    T scale = 1 / (c + d * ratio);
    return {(a + b * ratio) * scale, (b - a * ratio) * scale};
  }
  T ratio = c / d;
  T scale = 1 / (d + c * ratio);
  return {(a * ratio + b) * scale, (b * ratio - a) * scale};
}
