// Times emitted functions beside glibc's. "functions.h" has them, and defines real and COMPARISONS.
#include <algorithm>
#include <complex>
#include <cstdio>
#include <ctime>
#include <random>
#include <vector>

#include "functions.h"

using Operands = std::vector<std::complex<real>>;

// The CPU seconds of one call.
template <typename Function>
static double seconds(Function function, const Operands &z, Operands &results)
{
    const std::clock_t start = std::clock();
    for (std::size_t row = 1; row < z.size(); row++) {
        results[row] = function(z[row], z[row - 1]);
    }
    return double(std::clock() - start) / CLOCKS_PER_SEC / double(z.size() - 1);
}

// Prints both best times, and the mean relative difference between the two functions' results.
template <typename Ours, typename Theirs>
static void compare(const char *op, Ours ours, Theirs theirs, const Operands &z)
{
    Operands our_results(z.size()), their_results(z.size());
    double our_time = 1, their_time = 1, difference = 0;
    for (int repeat = 0; repeat < 7; repeat++) {
        our_time = std::min(our_time, seconds(ours, z, our_results));
        their_time = std::min(their_time, seconds(theirs, z, their_results));
    }
    for (std::size_t row = 1; row < z.size(); row++) {
        difference += std::abs(our_results[row] / their_results[row] - real(1));
    }
    std::printf("%s %g %g %g\n", op, our_time, their_time, difference / double(z.size()));
}

int main()
{
    std::mt19937 random;
    for (real size : {real(1), real(10)}) {
        std::uniform_real_distribution<real> part(-size, size);
        Operands z(50000);
        std::generate(z.begin(), z.end(), [&] { return std::complex{part(random), part(random)}; });
        COMPARISONS
    }
}
