// What entry.h can learn only after the user's file. CPLXDIAG_KERNEL is the function's name.

namespace cplxdiag {

struct Kernel {
  template <typename... Operands>
  static auto call(Operands... operands) -> decltype(CPLXDIAG_KERNEL(operands...)) {
    return CPLXDIAG_KERNEL(operands...);
  }
};

template <typename Part>
struct StandardComplex {
#if defined(_LIBCPP_COMPLEX) || defined(_GLIBCXX_COMPLEX)
  using type = std::complex<Part>;
#endif
};

#ifdef CPLXDIAG_VECTOR_PAIR
template <typename Part>
  requires requires { typename CPLXDIAG_VECTOR_PAIR<Part>; }
struct VectorPair<Part> {
  using type = CPLXDIAG_VECTOR_PAIR<Part>;
};
#endif

}  // namespace cplxdiag
