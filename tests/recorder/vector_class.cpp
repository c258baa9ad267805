// Usage: vector_class OP DTYPE
// Reads three raw vectors at a time, and writes the vector that PyTorch's class makes of them.

#include <ATen/cpu/vec/vec.h>
#include <ATen/native/Lerp.h>

#include <cstdio>
#include <map>
#include <string>

using at::vec::Vectorized;

template <typename Part>
using Vector = Vectorized<c10::complex<Part>>;

// The wheel has the classes but not the lerp kernel, so this follows that kernel's steps.
template <typename Part>
Vector<Part> interpolate(Vector<Part> start, Vector<Part> end, Vector<Part> weight) {
  using V = Vector<Part>;
#ifdef CPU_CAPABILITY_ZVECTOR
  Vectorized<Part> squared_modulus(weight.abs_2_());
  V small(squared_modulus < Vectorized<Part>(0.25));
  V factor = V::blendv(weight - V(1), weight, small);
  return at::vec::fmadd(factor, end - start, V::blendv(end, start, small));
#else
  // The vector form does not compile against the VSX classes; PyTorch then goes lane by lane.
  c10::complex<Part> starts[V::size()], ends[V::size()], weights[V::size()], results[V::size()];
  start.store(starts);
  end.store(ends);
  weight.store(weights);
  for (int i = 0; i < V::size(); i++) {
    results[i] = at::native::lerp(starts[i], ends[i], weights[i]);
  }
  return V::loadu(results);
#endif
}

// The complex classes lack these functions, or did, so PyTorch's kernels call the scalar ones.
template <typename Part, c10::complex<Part> function(const c10::complex<Part>&)>
Vector<Part> by_element(Vector<Part> z, Vector<Part>, Vector<Part>) {
  c10::complex<Part> lanes[Vector<Part>::size()];
  z.store(lanes);
  for (auto& lane : lanes) {
    lane = function(lane);
  }
  return Vector<Part>::loadu(lanes);
}

#define METHOD(name) {#name, [](V z, V, V) -> V { return z.name(); }}

template <typename Part>
void run(const std::string& op) {
  using V = Vector<Part>;
  const std::map<std::string, V (*)(V, V, V)> kernels = {
      {"div", [](V x, V y, V) -> V { return x / y; }},
      {"mul", [](V x, V y, V) -> V { return x * y; }},
      {"pow", [](V x, V y, V) -> V { return x.pow(y); }},
      {"add", [](V x, V y, V alpha) -> V { return at::vec::fmadd(y, alpha, x); }},
      {"lerp", interpolate<Part>},
      {"square", [](V z, V, V) -> V { return z * z; }},
      {"sigmoid", [](V z, V, V) -> V { return (V(1) + (V(0) - z).exp()).reciprocal(); }},
      {"asinh", by_element<Part, std::asinh<Part>>},
      {"acosh", by_element<Part, std::acosh<Part>>},
      {"atanh", by_element<Part, std::atanh<Part>>},
      {"abs2", [](V z, V, V) -> V { return V(z.abs_2_()).real(); }},
      METHOD(abs),  METHOD(angle), METHOD(sgn),   METHOD(reciprocal),
      METHOD(sqrt), METHOD(rsqrt),
      METHOD(exp),  METHOD(exp2),  METHOD(expm1),
      METHOD(log),  METHOD(log2),  METHOD(log10), METHOD(log1p),
      METHOD(sin),  METHOD(cos),   METHOD(tan),
      METHOD(asin), METHOD(acos),  METHOD(atan),
      METHOD(sinh), METHOD(cosh),  METHOD(tanh),
  };
  const auto kernel = kernels.at(op);

  c10::complex<Part> operands[3][V::size()], results[V::size()];
  while (std::fread(operands, sizeof operands, 1, stdin) == 1) {
    kernel(V::loadu(operands[0]), V::loadu(operands[1]), V::loadu(operands[2])).store(results);
    std::fwrite(results, sizeof results, 1, stdout);
  }
}

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: vector_class OP DTYPE\n", stderr);
    return 2;
  }
#ifdef CPU_CAPABILITY_VSX
  // Leave non-Java mode, in which AltiVec's multiply-adds flush subnormals.
  vec_mtvscr(vec_splats(0u));
#endif
  if (std::string(argv[2]) == "complex64") {
    run<float>(argv[1]);
  } else {
    run<double>(argv[1]);
  }
}
