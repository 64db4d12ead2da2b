/* Characters, memory and strings. */
#include "temblor_libc.h"

TEMBLOR_WEAK int isdigit(int c) { return c >= '0' && c <= '9'; }
TEMBLOR_WEAK int islower(int c) { return c >= 'a' && c <= 'z'; }
TEMBLOR_WEAK int isupper(int c) { return c >= 'A' && c <= 'Z'; }
TEMBLOR_WEAK int isalpha(int c) { return islower(c | 32); }
TEMBLOR_WEAK int isalnum(int c) { return isalpha(c) || isdigit(c); }
TEMBLOR_WEAK int isascii(int c) { return (unsigned)c < 128; }
TEMBLOR_WEAK int isprint(int c) { return c >= 32 && c < 127; }
TEMBLOR_WEAK int iscntrl(int c) { return isascii(c) && !isprint(c); }
TEMBLOR_WEAK int isgraph(int c) { return c > 32 && c < 127; }
TEMBLOR_WEAK int ispunct(int c) { return isgraph(c) && !isalnum(c); }
TEMBLOR_WEAK int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
TEMBLOR_WEAK int isxdigit(int c) { return isdigit(c) || (isalpha(c) && (c | 32) <= 'f'); }
TEMBLOR_WEAK int tolower(int c) { return isupper(c) ? c | 32 : c; }
TEMBLOR_WEAK int toupper(int c) { return islower(c) ? c & ~32 : c; }

/* Each of these is one wasm instruction. */
TEMBLOR_WEAK void *memcpy(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
TEMBLOR_WEAK void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
TEMBLOR_WEAK void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

TEMBLOR_WEAK int memcmp(const void *a, const void *b, size_t size) {
    const unsigned char *left = a, *right = b;
    for (size_t at = 0; at < size; at++)
        if (left[at] != right[at]) return left[at] - right[at];
    return 0;
}

static size_t length_within(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    return length;
}

TEMBLOR_WEAK size_t strlen(const char *text) { return length_within(text, (size_t)-1); }
TEMBLOR_WEAK char *strcpy(char *to, const char *from) { return memmove(to, from, strlen(from) + 1); }
TEMBLOR_WEAK char *strcat(char *to, const char *from) { return strncat(to, from, (size_t)-1); }

TEMBLOR_WEAK char *strncpy(char *to, const char *from, size_t size) {
    size_t length = length_within(from, size);
    memmove(to, from, length);
    memset(to + length, 0, size - length);
    return to;
}

TEMBLOR_WEAK char *strncat(char *to, const char *from, size_t most) {
    size_t start = strlen(to), length = length_within(from, most);
    memmove(to + start, from, length);
    to[start + length] = 0;
    return to;
}

TEMBLOR_WEAK int strncmp(const char *a, const char *b, size_t most) {
    for (size_t at = 0; at < most; at++)
        if (a[at] != b[at] || !a[at]) return (unsigned char)a[at] - (unsigned char)b[at];
    return 0;
}

TEMBLOR_WEAK int strcmp(const char *a, const char *b) { return strncmp(a, b, (size_t)-1); }

TEMBLOR_WEAK int strcasecmp(const char *a, const char *b) {
    size_t at = 0;
    while (a[at] && tolower(a[at]) == tolower(b[at])) at++;
    return tolower((unsigned char)a[at]) - tolower((unsigned char)b[at]);
}

TEMBLOR_WEAK char *strchr(const char *text, int c) {
    while (*text && *text != (char)c) text++;
    return *text == (char)c ? (char *)text : NULL;
}

TEMBLOR_WEAK char *strrchr(const char *text, int c) {
    for (size_t left = strlen(text) + 1; left > 0; left--)
        if (text[left - 1] == (char)c) return (char *)text + left - 1;
    return NULL;
}

TEMBLOR_WEAK char *strstr(const char *text, const char *part) {
    size_t length = strlen(part);
    while (*text && strncmp(text, part, length)) text++;
    return *text || !length ? (char *)text : NULL;
}
