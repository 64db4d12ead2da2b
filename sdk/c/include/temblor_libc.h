/* As much of the C library as Quake III's mods use. Every standard header here is this one. */
#ifndef TEMBLOR_LIBC_H
#define TEMBLOR_LIBC_H

#include <limits.h>
#include <stdarg.h>
#include <stddef.h>

/* A mod's own function of the same name wins. */
#define TEMBLOR_WEAK __attribute__((weak))

#define assert(condition) ((void)0)

#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __BYTE_ORDER __LITTLE_ENDIAN
#define __FLOAT_WORD_ORDER __LITTLE_ENDIAN

/* The engine. On wasm32 the further arguments become the array that it expects. */
__attribute__((import_module("env"), import_name("syscall"))) int temblor_syscall(int number, ...);

int isalnum(int c), isalpha(int c), isascii(int c), iscntrl(int c), isdigit(int c), isgraph(int c), islower(int c);
int isprint(int c), ispunct(int c), isspace(int c), isupper(int c), isxdigit(int c), tolower(int c), toupper(int c);

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);
char *strcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t size);
char *strcat(char *to, const char *from);
char *strncat(char *to, const char *from, size_t most);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t most);
int strcasecmp(const char *a, const char *b);
char *strchr(const char *text, int c);
char *strrchr(const char *text, int c);
char *strstr(const char *text, const char *part);

#define RAND_MAX 0x7fff
int rand(void);
void srand(unsigned seed);
int abs(int value);
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void exit(int status) __attribute__((noreturn));
void abort(void) __attribute__((noreturn));

/* Mods disagree on the type of `end`, which points at a pointer to char. */
long strtol(const char *text, void *end, int base);
double strtod(const char *text, void *end);
int atoi(const char *text);
double atof(const char *text);
int sscanf(const char *text, const char *format, ...);

int vsnprintf(char *to, size_t size, const char *format, va_list arguments);
int snprintf(char *to, size_t size, const char *format, ...);
int vsprintf(char *to, const char *format, va_list arguments);
int sprintf(char *to, const char *format, ...);

double sqrt(double x), fabs(double x), floor(double x), ceil(double x), fmod(double x, double y);
double sin(double x), cos(double x), tan(double x), asin(double x), acos(double x), atan(double x);
double atan2(double y, double x), exp(double x), log(double x), pow(double x, double y);

#endif
