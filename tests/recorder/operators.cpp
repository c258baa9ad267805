// Reads raw pairs (x, y), and writes the results for each. The types are C's.

#include <stdio.h>

using Part = $part;
using Complex = $part _Complex;

static Part real(Complex z) { return __real__ z; }
static Part imag(Complex z) { return __imag__ z; }
static Complex conj(Complex z) { return ~z; }

#if $has_powers // The header takes most of the time to compile.
#include <complex>
static Complex power(Complex z, int n) { return std::pow(std::complex<Part>(z), n).__rep(); }
static Part power(Part x, int n) { return std::pow(x, n); }
#endif

int main() {
  Complex operands[2];
  while (fread(operands, sizeof operands, 1, stdin) == 1) {
    const Complex x = operands[0], y = operands[1];
    const Complex results[] = {$results};
    fwrite(results, sizeof results, 1, stdout);
  }
}
