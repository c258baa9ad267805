// What entry.h can learn only after the user's file. CPLXDIAG_KERNEL is the function's name.

namespace cplxdiag {

struct Kernel {
  template <typename... Operands>
  static auto call(Operands... operands) -> decltype(CPLXDIAG_KERNEL(operands...)) {
    return CPLXDIAG_KERNEL(operands...);
  }
};

#if defined(_LIBCPP_COMPLEX) || defined(_GLIBCXX_COMPLEX)
template <typename Part>
struct StandardPair<Part, void> {
  using type = std::complex<Part>;
};
#endif

}  // namespace cplxdiag
