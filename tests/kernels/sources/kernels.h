// Varied kernels of two operands. Only those named libm_* call inexact library functions.

KERNEL(product) { return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re}; }

KERNEL(smith) {
  if (fabs(y.re) >= fabs(y.im)) {
    T ratio = y.im / y.re, denom = y.re + y.im * ratio;
    return {(x.re + x.im * ratio) / denom, (x.im - x.re * ratio) / denom};
  }
  T ratio = y.re / y.im, denom = y.im + y.re * ratio;
  return {(x.re * ratio + x.im) / denom, (x.im * ratio - x.re) / denom};
}

KERNEL(kahan) {
  T w = x.im * y.im, error = fma(-x.im, y.im, w);
  return {fma(x.re, y.re, -w) + error, sqrt(fabs(x.re)) * y.im};
}

KERNEL(by_exponent) {
  T size = logb(fmax(fabs(y.re), fabs(y.im)));
  int shift = isfinite(size) ? (int)size : 0;
  Pair<T> w = {scalbn(y.re, -shift), scalbn(y.im, -shift)};
  T denom = w.re * w.re + w.im * w.im;
  return {ldexp((x.re * w.re + x.im * w.im) / denom, -shift), size};
}

KERNEL(split_exponent) {
  int e = 0;
  T whole, m = frexp(x.re, &e), rest = modf(x.im, &whole);
  int k = isfinite(y.re) && y.re != 0 ? ilogb(y.re) : 7;
  return {isfinite(x.re) ? m + T(e + k) : m, y.im < 0 ? rest : whole};
}

KERNEL(builtin_division) {
  typename Layout<T>::Complex a, b;
  __real__ a = x.re, __imag__ a = x.im, __real__ b = y.re, __imag__ b = y.im;
  auto q = a / b;
  return {__real__ q, __imag__ q};
}

KERNEL(builtin_product) {
  typename Layout<T>::Complex a = {x.re, x.im}, b = {y.re, y.im}, p = a * b;
  return {__real__ p, __imag__ p};
}

KERNEL(early_returns) {
  if (isnan(x.re) || isnan(y.re)) return {1, 2};
  if (isinf(x.im) && !(y.im > 0)) return {copysign(T(3), x.im), 4};
  for (int i = 0; i < 4; i++) {
    if (fabs(x.re) < 1) continue;
    if (y.re > x.re) return {x.re, T(i)};
    x.re = x.re / 16 - y.im;
    if (x.re < -100) break;
  }
  return x;
}

KERNEL(comparisons) {
  T a = x.re, b = y.re;
  int all = (a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5 |
            !(a < b) << 6 | !(a >= b) << 7 | __builtin_islessgreater(a, b) << 8 |
            __builtin_isunordered(a, b) << 9;
  return {T(all), unsigned_zero(fmax(x.im, y.im)) - unsigned_zero(fmin(x.re, y.im))};
}

KERNEL(classes) {
  switch (__builtin_fpclassify(0, 1, 2, 3, 4, x.re)) {
    case 0: return {T(isnormal(y.re)), T(signbit(tame(y.im)))};
    case 1: x.im = -x.im;  // and on to the next
    case 3: x.im *= 3; break;
    case 4: return y;
    default: x.re += y.re;
  }
  return x;
}

KERNEL(roundings) {
  return {y.re < 0 ? floor(x.re) : y.im < 0 ? ceil(x.re) : trunc(x.re),
          y.re < 0 ? round(x.im) : y.im < 0 ? rint(x.im) : fdim(x.re, x.im)};
}

KERNEL(conversions) {
  int64_t a = (int64_t)within(x.re, 9e18);
  uint64_t b = (uint64_t)fabs(within(x.im, 1.8e19));
  uint32_t c = (uint32_t)fabs(within(y.re, 4e9));
  int16_t d = (int16_t)within(y.im, 32000);
  return {T(a) + T(c) * T(lround(within(y.im, 1e9))), T(b ^ bits(y.re)) - T(d)};
}

KERNEL(sign_bits) {
  T flipped = from_bits<T>(bits(x.re) ^ SIGN<T>), size = from_bits<T>(bits(x.im) & ~SIGN<T>);
  T copied = from_bits<T>((bits(y.re) & ~SIGN<T>) | (bits(y.im) & SIGN<T>));
  return {flipped * size, from_bits<T>(bits(copied) ^ (bits(x.re) & SIGN<T>))};
}

KERNEL(blend_by_mask) {
  Bits<T> mask = -Bits<T>(x.re < y.re);
  return {from_bits<T>((bits(x.im) & mask) | (bits(y.im) & ~mask)), from_bits<T>(bits(y.re) & mask)};
}

KERNEL(exponent_field) {
  int exponent = (bits(y.re) >> Layout<T>::fraction) & (2 * Layout<T>::bias + 1);
  T scale = from_bits<T>(Bits<T>(2 * Layout<T>::bias + 1 - exponent) << Layout<T>::fraction);
  return {x.re * scale, T(exponent % 7 - exponent / -3)};
}

KERNEL(narrow_integers) {
  int8_t a = bits(x.re) >> 5;
  uint8_t b = bits(x.im) >> 9;
  int16_t c = a * b + (a >> (b & 7));
  uint32_t d = uint32_t(bits(y.re) >> 3), turned = d << (b & 31) | d >> (-b & 31);
  return {T(c) + T(__builtin_popcount(d)), T(__builtin_bswap32(turned) >> 9) + __builtin_clz(d | 1)};
}

KERNEL(horner) {
  static const T coefficients[] = {1, 0.5, 1. / 6, 1. / 24, 1. / 120, 1. / 720};
  Pair<T> sum = y;
  for (const T* c = coefficients + 6; c != coefficients;) {
    sum = product(sum, x);
    sum.re += *--c;
  }
  return sum;
}

template <typename T>
struct Table {
  T values[100];
  uint16_t codes[100];
  Pair<T> pairs[5];
  constexpr Table() : values(), codes(), pairs() {
    for (int i = 0; i < 100; i++) values[i] = T(1) / (i + 3), codes[i] = i * 641;
    for (int i = 0; i < 5; i++) pairs[i] = {T(i), T(-0.1) * i};
  }
};

KERNEL(tables) {
  static constexpr Table<T> table;
  unsigned place = uint32_t(bits(x.re) >> 11) % 100;
  Pair<T> entry = table.pairs[place % 5];
  return {table.values[place] * y.re + entry.im, table.codes[99 - place] + entry.re};
}

KERNEL(local_array) {
  T parts[4] = {x.re, x.im, y.re, y.im};
  parts[bits(x.re) >> 20 & 3] += parts[bits(y.re) >> 21 & 3];
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3 - i; j++)
      if (parts[j] > parts[j + 1]) {
        T moved = parts[j];
        parts[j] = parts[j + 1], parts[j + 1] = moved;
      }
  return {parts[0], parts[2]};
}

KERNEL(chosen_reference) {
  Pair<T> w = y;
  T& larger = fabs(x.re) < fabs(w.im) ? w.im : x.re;
  const Pair<T>* source = x.im > 0 ? &x : &w;
  larger *= 3;
  return {source->re - x.re, source->im + w.im};
}

KERNEL(vectors) {
  typedef T Vector __attribute__((vector_size(4 * sizeof(T))));
  Vector a = {x.re, x.im, y.re, y.im}, b = __builtin_shufflevector(a, a, 3, 2, 0, -1);
  b[3] = 2;
  Vector c = a < b ? a * b : a - b;
  return {c[0] + c[3], c[bits(y.im) >> 19 & 3]};
}

KERNEL(bytes) {
  unsigned char raw[2 * sizeof(T)], turned[2 * sizeof(T)];
  memcpy(raw, &x, sizeof raw);
  for (unsigned i = 0; i < sizeof raw; i++) turned[(i + sizeof(T)) % sizeof raw] = raw[i];
  union { Pair<T> pair; unsigned char raw[sizeof raw]; } overlay;
  memset(&overlay, 0, sizeof overlay);
  if (!(y.re > 0)) memcpy(overlay.raw, turned, sizeof raw);
  return {overlay.pair.re * y.im, overlay.pair.im};
}

KERNEL(other_formats) {
  double wide = (double)x.re * y.re + (double)x.im * y.im;
  float narrow = (float)x.im * (float)y.re;
  return {T(wide), T(narrow)};
}

KERNEL(float_counter) {
  static const T third = T(1) / sqrt(T(9));
  volatile T sum = x.re;
  for (T t = 0; t < 1; t += T(0.25)) sum = sum * y.re + t;
  return {sum, x.im * third};
}

template <int n, typename T>
Pair<T> power(Pair<T> z) {
  if constexpr (n == 1) return z;
  else return n % 2 ? product(power<n - 1>(z), z) : product(power<n / 2>(z), power<n / 2>(z));
}

KERNEL(calls) {
  auto twice = [&](auto function) { return function(function(x, y), y); };
  Pair<T> (*chosen)(Pair<T>, const Pair<T>&) = smith<T>;
  return product(twice(chosen), power<5>(y));
}

KERNEL(goto_loop) {
  int turns = 0;
  if (x.im > 0) goto middle;
top:
  x.re = x.re * y.re;
middle:
  x.im = x.im + y.im;
  if (++turns < 3) goto top;
  return x;
}

KERNEL(libm_polar) {
  T size = exp(x.re * log(hypot(y.re, y.im))), angle = x.im * atan2(y.im, y.re);
  return {size * cos(angle), size * sin(angle)};
}

KERNEL(libm_others) {
  return {log1p(x.re) + tanh(x.im) * expm1(y.re), pow(fabs(y.im), x.re) - pow(x.im, T(2))};
}

// The instructions that only one kind of processor has. Elsewhere these are plain kernels.
#if defined(__AVX2__) && !defined(PORTABLE)
#include <immintrin.h>
#define AVX(T, Vector, ps)                                                                    \
  inline Vector mixed(Vector a, Vector b) {                                                   \
    Vector c = _mm256_addsub_##ps(_mm256_hadd_##ps(a, b), _mm256_hsub_##ps(b, a));            \
    Vector d = _mm256_fmaddsub_##ps(_mm256_max_##ps(a, b), _mm256_min_##ps(b, c), a);         \
    Vector mask = _mm256_cmp_##ps(a, d, _CMP_NLT_UQ), e = _mm256_floor_##ps(c);               \
    Vector f = _mm256_permutevar_##ps(d, _mm256_setr_epi32(3, 1, 0, 2, 2, 0, 1, 3));          \
    Vector g = _mm256_or_##ps(_mm256_and_##ps(mask, e), _mm256_andnot_##ps(mask, f));         \
    return _mm256_blendv_##ps(g, _mm256_xor_##ps(b, _mm256_set1_##ps(-0.0)),                  \
                              _mm256_cmp_##ps(c, b, _CMP_GT_OQ)) + T(_mm256_movemask_##ps(mask)); \
  }
AVX(float, __m256, ps)
AVX(double, __m256d, pd)
#define VECTOR_BYTES 32
#elif defined(__aarch64__) && !defined(PORTABLE)
#include <arm_neon.h>
#define NEON(Vector, f)                                                                       \
  inline Vector mixed(Vector a, Vector b) {                                                   \
    Vector c = vpaddq_##f(a, b), d = vabdq_##f(vmaxq_##f(a, c), vminnmq_##f(b, c));           \
    return vbslq_##f(vcgtq_##f(a, d), vmaxnmq_##f(d, b), vminq_##f(vextq_##f(a, b, 1), c));   \
  }
NEON(float32x4_t, f32)
NEON(float64x2_t, f64)
#define VECTOR_BYTES 16
#else
template <typename Vector> Vector mixed(Vector a, Vector b) { return a * b; }
#define VECTOR_BYTES 16
#endif

KERNEL(own_instructions) {
  typedef T Vector __attribute__((vector_size(VECTOR_BYTES)));
  constexpr int lanes = VECTOR_BYTES / sizeof(T);
  T parts[] = {x.re, y.im, x.im * 3, y.re * 5, y.re, x.im, y.im * 7, x.re * 9, x.re + y.re};
  Vector a, b;
  memcpy(&a, parts, sizeof a);
  memcpy(&b, parts + 1, sizeof b);
  Vector c = mixed(a, b);
  return {c[bits(x.re) >> 18 & (lanes - 1)], c[bits(y.re) >> 18 & (lanes - 1)]};
}
