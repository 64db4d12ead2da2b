/* Angles go through the engine, in 32 bits, as they do for bytecode. */
#include "temblor_libc.h"

enum { SIN = 103, COS = 104, ATAN2 = 105 };
static const double LN_2 = 0.6931471805599453;

static double ask(int number, double a, double b) {
    float arguments[2] = {(float)a, (float)b}, result;
    int bits[2];
    memcpy(bits, arguments, sizeof bits);
    bits[0] = temblor_syscall(number, bits[0], bits[1]);
    memcpy(&result, bits, sizeof result);
    return result;
}

TEMBLOR_WEAK double sqrt(double x) { return __builtin_sqrt(x); }
TEMBLOR_WEAK double fabs(double x) { return __builtin_fabs(x); }
TEMBLOR_WEAK double floor(double x) { return __builtin_floor(x); }
TEMBLOR_WEAK double ceil(double x) { return __builtin_ceil(x); }
TEMBLOR_WEAK double fmod(double x, double y) { return x - y * __builtin_trunc(x / y); }

TEMBLOR_WEAK double sin(double x) { return ask(SIN, x, 0); }
TEMBLOR_WEAK double cos(double x) { return ask(COS, x, 0); }
TEMBLOR_WEAK double atan2(double y, double x) { return ask(ATAN2, y, x); }
TEMBLOR_WEAK double tan(double x) { return sin(x) / cos(x); }
TEMBLOR_WEAK double atan(double x) { return atan2(x, 1); }
TEMBLOR_WEAK double asin(double x) { return atan2(x, sqrt(1 - x * x)); }
TEMBLOR_WEAK double acos(double x) { return atan2(sqrt(1 - x * x), x); }

static double whole_power(double x, long power) {
    double result = 1;
    for (long left = power < 0 ? -power : power; left > 0; left /= 2, x *= x)
        if (left % 2) result *= x;
    return power < 0 ? 1 / result : result;
}

TEMBLOR_WEAK double exp(double x) {
    if (fabs(x) > 750) return x > 0 ? __builtin_inf() : 0;
    double doublings = floor(x / LN_2), rest = x - doublings * LN_2, sum = 1;
    for (int term = 20; term > 0; term--) sum = 1 + sum * rest / term;
    return sum * whole_power(2, (long)doublings);
}

TEMBLOR_WEAK double log(double x) {
    if (!(x > 0) || x == __builtin_inf()) return x == 0 ? -__builtin_inf() : sqrt(x);
    int doublings = 0;
    for (; x > 1.5; x /= 2) doublings++;
    for (; x < 0.75; x *= 2) doublings--;
    double ratio = (x - 1) / (x + 1), sum = 0;
    for (int odd = 25; odd > 0; odd -= 2) sum = 1.0 / odd + sum * ratio * ratio;
    return doublings * LN_2 + 2 * ratio * sum;
}

TEMBLOR_WEAK double pow(double x, double y) {
    return y == floor(y) && fabs(y) < 1e9 ? whole_power(x, (long)y) : exp(y * log(x));
}
