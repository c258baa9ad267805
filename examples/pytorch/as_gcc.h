// PyTorch's complex division takes absolute values in one way under Clang and in another under
// GCC, which builds the Linux wheels. Given to -include, this file selects GCC's lines.

#include <c10/macros/Macros.h>
#include <c10/util/Half.h>

#include <complex>

#pragma push_macro("__clang__")
#undef __clang__
#include <c10/util/complex.h>
#pragma pop_macro("__clang__")
