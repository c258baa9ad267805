/* Usage: mpc_functions NAME SAMPLES. Prints the seconds that GNU MPC takes for that many calls,
   on uniform operands, with just enough precision for binary64 errors to 2^-20 ulp. */
#include <mpc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static mpc_t exponent;

static int modulus(mpc_ptr r, mpc_srcptr z, mpc_rnd_t) { return mpc_abs(mpc_realref(r), z, 0); }
static int angle(mpc_ptr r, mpc_srcptr z, mpc_rnd_t) { return mpc_arg(mpc_realref(r), z, 0); }
static int power(mpc_ptr r, mpc_srcptr z, mpc_rnd_t mode) { return mpc_pow(r, z, exponent, mode); }

#define ENTRY(name) {#name, mpc_##name}
static const struct {
    const char *name;
    int (*call)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
} FUNCTIONS[] = {
    {"abs", modulus}, {"angle", angle}, {"pow", power}, ENTRY(sqrt), ENTRY(log), ENTRY(log10),
    ENTRY(exp), ENTRY(sin), ENTRY(cos), ENTRY(tan), ENTRY(sinh), ENTRY(cosh), ENTRY(tanh),
    ENTRY(asin), ENTRY(acos), ENTRY(atan), ENTRY(asinh), ENTRY(acosh), ENTRY(atanh),
};

static void draw(mpc_t z) { mpc_set_d_d(z, 2 * drand48() - 1, 2 * drand48() - 1, MPC_RNDNN); }

/* It prints nothing for a function that MPC lacks. */
int main(int, char **argv)
{
    mpc_t z, result;
    mpc_init2(z, 53);
    mpc_init2(exponent, 53);
    mpc_init2(result, 53 + 24);
    for (size_t f = 0; f < sizeof FUNCTIONS / sizeof *FUNCTIONS; f++) {
        if (strcmp(FUNCTIONS[f].name, argv[1]))
            continue;
        clock_t start = clock();
        for (long left = atol(argv[2]); left > 0; left--) {
            draw(z);
            if (FUNCTIONS[f].call == power)
                draw(exponent);
            FUNCTIONS[f].call(result, z, MPC_RNDNN);
        }
        printf("%.9f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    }
}
