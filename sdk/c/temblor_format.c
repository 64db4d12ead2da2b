/* printf's formats. %e and %g are written as %f, the second without its trailing zeros. */
#include "temblor_libc.h"

enum { ROOM = 400, MOST_DECIMALS = 15 };

typedef struct {
    char *to;
    size_t size, length;
} Output;

typedef struct {
    int is_left, has_zeros, width, precision;
    const char *plus;
} Field;

static void put(Output *out, char c) {
    if (out->length + 1 < out->size) out->to[out->length] = c;
    out->length++;
}

static void repeat(Output *out, char c, int count) {
    while (count-- > 0) put(out, c);
}

static void put_field(Output *out, Field field, const char *sign, const char *body, int length) {
    int spare = field.width - length - (int)strlen(sign);
    repeat(out, ' ', field.is_left || field.has_zeros ? 0 : spare);
    while (*sign) put(out, *sign++);
    repeat(out, '0', !field.is_left && field.has_zeros ? spare : 0);
    while (length-- > 0) put(out, *body++);
    repeat(out, ' ', field.is_left ? spare : 0);
}

/* Writes backwards from `end`, and gives the start. */
static char *digits(char *end, unsigned long long value, unsigned base, int fewest, char ten) {
    for (; value > 0 || fewest > 0; value /= base, fewest--)
        *--end = (char)(value % base < 10 ? '0' + value % base : ten + value % base - 10);
    return end;
}

static void put_integer(Output *out, Field field, char kind, long long value) {
    char text[ROOM], *end = text + ROOM;
    int is_signed = kind == 'd' || kind == 'i', is_negative = is_signed && value < 0;
    unsigned base = kind == 'o' ? 8 : strchr("xXp", kind) ? 16 : 10;
    int fewest = field.precision < 0 ? 1 : field.precision < ROOM ? field.precision : ROOM;
    const char *start = digits(end, is_negative ? -value : value, base, fewest, kind == 'X' ? 'A' : 'a');
    put_field(out, field, is_negative ? "-" : is_signed ? field.plus : "", start, (int)(end - start));
}

static void put_float(Output *out, Field field, char kind, double value) {
    const char *sign = value < 0 ? "-" : field.plus;
    value = fabs(value);
    if (!(value < __builtin_inf())) {
        put_field(out, field, sign, value > 0 ? "inf" : "nan", 3);
        return;
    }
    char text[ROOM], *end = text + ROOM, *start;
    int decimals = field.precision < 0 ? 6 : field.precision < MOST_DECIMALS ? field.precision : MOST_DECIMALS;
    double scale = 1, whole = floor(value);
    for (int place = 0; place < decimals; place++) scale *= 10;
    double fraction = floor((value - whole) * scale + 0.5);
    if (fraction >= scale) {
        fraction = 0;
        whole++;
    }
    start = digits(end, (unsigned long long)fraction, 10, decimals, 0);
    if (decimals > 0) *--start = '.';
    for (; whole >= 1e18; whole /= 10) *--start = '0';
    start = digits(start, (unsigned long long)whole, 10, 1, 0);
    while (kind == 'g' && decimals > 0 && end[-1] == '0') end--;
    end -= end[-1] == '.';
    put_field(out, field, sign, start, (int)(end - start));
}

static void put_string(Output *out, Field field, const char *text) {
    int length = 0;
    if (!text) text = "(null)";
    while (length != field.precision && text[length]) length++;
    field.has_zeros = 0;
    put_field(out, field, "", text, length);
}

static int take_count(const char **format, va_list *arguments) {
    int count = 0;
    if (**format == '*') return ++*format, va_arg(*arguments, int);
    for (; isdigit(**format); ++*format) count = count * 10 + (**format - '0');
    return count;
}

static Field take_field(const char **format, va_list *arguments) {
    Field field = {.precision = -1, .plus = ""};
    for (; **format && strchr("-0+ #", **format); ++*format) {
        field.is_left |= **format == '-';
        field.has_zeros |= **format == '0';
        field.plus = **format == '+' ? "+" : **format == ' ' && !*field.plus ? " " : field.plus;
    }
    field.width = take_count(format, arguments);
    field.is_left |= field.width < 0;
    field.width = abs(field.width);
    if (**format == '.') {
        ++*format;
        field.precision = take_count(format, arguments);
    }
    return field;
}

TEMBLOR_WEAK int vsnprintf(char *to, size_t size, const char *format, va_list arguments) {
    Output out = {to, size, 0};
    for (; *format; format++) {
        if (*format != '%') {
            put(&out, *format);
            continue;
        }
        format++;
        Field field = take_field(&format, &arguments);
        int is_wide = !strncmp(format, "ll", 2);
        while (*format && strchr("hlLz", *format)) format++;
        char kind = *format;
        if (!kind) break;
        if (strchr("diuoxXp", kind)) {
            long long value = is_wide ? va_arg(arguments, long long) : va_arg(arguments, int);
            put_integer(&out, field, kind, is_wide || strchr("di", kind) ? value : value & 0xffffffffLL);
        } else if (strchr("efg", tolower(kind))) {
            put_float(&out, field, (char)tolower(kind), va_arg(arguments, double));
        } else if (kind == 's') {
            put_string(&out, field, va_arg(arguments, const char *));
        } else {
            char c = kind == 'c' ? (char)va_arg(arguments, int) : kind;
            put_field(&out, field, "", &c, 1);
        }
    }
    if (size > 0) to[out.length < size ? out.length : size - 1] = 0;
    return (int)out.length;
}

TEMBLOR_WEAK int vsprintf(char *to, const char *format, va_list arguments) {
    return vsnprintf(to, INT_MAX, format, arguments);
}

TEMBLOR_WEAK int snprintf(char *to, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(to, size, format, arguments);
    va_end(arguments);
    return length;
}

TEMBLOR_WEAK int sprintf(char *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsprintf(to, format, arguments);
    va_end(arguments);
    return length;
}
