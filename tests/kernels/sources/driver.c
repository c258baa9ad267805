// Reads rows of (x, y), and writes each kernel's results for all of them. The build defines PART.

#include <stdio.h>

typedef void Kernel(const PART *, const PART *, PART *);
extern Kernel *const KERNELS[];

int main(void) {
  static PART rows[1 << 17][4];
  size_t count = fread(rows, sizeof rows[0], 1 << 17, stdin);
  for (Kernel *const *kernel = KERNELS; *kernel; kernel++) {
    for (size_t row = 0; row < count; row++) {
      PART result[2];
      (*kernel)(rows[row], rows[row] + 2, result);
      fwrite(result, sizeof result, 1, stdout);
    }
  }
  return 0;
}
