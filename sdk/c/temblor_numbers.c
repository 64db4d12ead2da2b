/* Reading numbers and words from text. */
#include "temblor_libc.h"

static const char *after_spaces(const char *text) {
    while (isspace(*text)) text++;
    return text;
}

static int take_sign(const char **at) {
    int sign = **at == '-' ? -1 : 1;
    *at += **at == '-' || **at == '+';
    return sign;
}

static int digit_value(char c) { return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 99; }

TEMBLOR_WEAK long strtol(const char *text, void *end, int base) {
    const char *at = after_spaces(text), *stop = text;
    int sign = take_sign(&at);
    if ((base == 0 || base == 16) && at[0] == '0' && tolower(at[1]) == 'x' && isxdigit(at[2])) {
        base = 16;
        at += 2;
    } else if (base == 0) {
        base = *at == '0' ? 8 : 10;
    }
    /* It wraps, as in bytecode, so that a mask or a colour of 32 bits can be read. */
    unsigned long value = 0;
    for (; digit_value(*at) < base; stop = ++at) value = value * base + digit_value(*at);
    if (end) *(const char **)end = stop;
    return (long)(value * sign);
}

TEMBLOR_WEAK double strtod(const char *text, void *end) {
    const char *at = after_spaces(text), *stop = text;
    double sign = take_sign(&at), digits = 0, power = 0;
    for (; isdigit(*at); stop = ++at) digits = digits * 10 + (*at - '0');
    if (*at == '.')
        for (at++; isdigit(*at); stop = ++at, power--) digits = digits * 10 + (*at - '0');
    if (stop != text) stop = at;
    if (stop != text && tolower(*at) == 'e' && isdigit(at[1 + (at[1] == '-' || at[1] == '+')]))
        power += strtol(at + 1, &stop, 10);
    if (end) *(const char **)end = stop;
    double scale = 1;
    for (int step = 0; step < fabs(power) && step < 308; step++) scale *= 10;
    return sign * (power < 0 ? digits / scale : digits * scale);
}

TEMBLOR_WEAK int atoi(const char *text) { return (int)strtol(text, NULL, 10); }
TEMBLOR_WEAK double atof(const char *text) { return strtod(text, NULL); }

/* Reads one field into `to`, unless that is NULL, and gives its length or else 0. `size` is 'h', 'l' or 0. */
static size_t scan(const char *text, char kind, size_t width, char size, void *to) {
    /* Nothing is known of what `to` points at for any other kind. */
    if (!strchr("csefgdiuox", kind)) return 0;
    if (kind == 'c' || kind == 's') {
        size_t length = 0;
        while (length < width && text[length] && (kind == 'c' || !isspace(text[length]))) length++;
        if (to && length) memcpy(to, text, length);
        if (to && length && kind == 's') ((char *)to)[length] = 0;
        return length;
    }
    char field[64] = {0}, *end;
    strncpy(field, text, width < sizeof field ? width : sizeof field - 1);
    if (strchr("efg", kind)) {
        double value = strtod(field, &end);
        if (to && end != field && size == 'l') *(double *)to = value;
        if (to && end != field && size != 'l') *(float *)to = (float)value;
    } else {
        long value = strtol(field, &end, kind == 'x' ? 16 : kind == 'o' ? 8 : kind == 'i' ? 0 : 10);
        if (to && end != field && size == 'h') *(short *)to = (short)value;
        if (to && end != field && size != 'h') *(int *)to = (int)value;
    }
    return (size_t)(end - field);
}

TEMBLOR_WEAK int sscanf(const char *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int count = 0;
    for (; *format; format++) {
        if (isspace(*format)) {
            text = after_spaces(text);
        } else if (*format != '%' || *++format == '%') {
            if (*text++ != *format) break;
        } else {
            int is_skipped = *format == '*';
            size_t width = (size_t)strtol(format + is_skipped, &format, 10);
            char size = *format == 'h' || *format == 'l' ? *format++ : 0;
            if (!*format) break;
            if (*format != 'c') text = after_spaces(text);
            if (!width) width = *format == 'c' ? 1 : (size_t)-1;
            void *to = is_skipped ? NULL : va_arg(arguments, void *);
            size_t length = scan(text, (char)tolower(*format), width, size, to);
            if (!length) break;
            text += length;
            count += !is_skipped;
        }
    }
    va_end(arguments);
    return count;
}
