// Reads raw pairs (x, y), and writes what a C++ library gives for the op that is named.

#include <stdio.h>
#include <string.h>

#include <$header>

namespace library = $namespace;
using Complex = library::complex<$part>;

static Complex result(const char *op, Complex x, Complex y) {
  $dispatch
  __builtin_trap();
}

int main(int, char **arguments) {
  Complex operands[2];
  while (fread(operands, sizeof operands, 1, stdin) == 1) {
    const Complex z = result(arguments[1], operands[0], operands[1]);
    fwrite(&z, sizeof z, 1, stdout);
  }
}
