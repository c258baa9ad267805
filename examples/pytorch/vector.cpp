#include <ATen/cpu/vec/vec.h>

template <typename T> using Number = c10::complex<T>;
template <typename T> using Vector = at::vec::Vectorized<Number<T>>;

template <typename T>
Number<T> first_lane(Vector<T> vector) {
  Number<T> lanes[Vector<T>::size()];
  vector.store(lanes);
  return lanes[0];
}

template <typename T>
Number<T> divide(Number<T> x, Number<T> y) { return first_lane<T>(Vector<T>(x) / Vector<T>(y)); }

template <typename T>
Number<T> multiply(Number<T> x, Number<T> y) { return first_lane<T>(Vector<T>(x) * Vector<T>(y)); }

template <typename T>
Number<T> reciprocal(Number<T> z) { return first_lane<T>(Vector<T>(z).reciprocal()); }
