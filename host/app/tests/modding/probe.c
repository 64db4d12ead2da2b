/* A game that prints what its C library makes of things, and then crashes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int (*engine)(int, ...);
static char line[200];
#define SAY(...) (sprintf(line, __VA_ARGS__), engine(0, strcat(line, "\n")))

void dllEntry(int (*syscall)(int, ...)) { engine = syscall; }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int vmMain(int command, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l) {
    char word[6];
    unsigned hex = 0;
    int whole = 0, narrow = 0, list[] = {9, -1, 3, 2};
    float real = 0;
    short pair[] = {0, 7};
    SAY("[%5d|%-5i|%05d|%+d|%x|%X|%.3d|%c|%%]", -5, 42, 42, 7, 255, -1, 7, 'x');
    SAY("[%.2f|%8.3f|%.1f|%.0f|%g|%*s|%.3s]", 3.14159, -0.5, 9.99, 1.75, 1.5, 4, "ab", "abcdef");
    int length = snprintf(word, sizeof word, "hello %s", "there");
    SAY("cut %d %s", length, word);
    int count = sscanf(" -12 2.5e1,word ff 1234", "%d %f,%5s %x %2i", &whole, &real, word, &hex, &narrow);
    SAY("scanned %d: %d %.3f %s %u %d", count, whole, real, word, hex, narrow);
    count = sscanf("-3 12", "%hd %5[0-9]", pair, word);
    SAY("short %d: %d %d %s", count, pair[0], pair[1], word);
    qsort(list, 4, sizeof *list, compare);
    SAY("sorted %d %d %d %d", list[0], list[1], list[2], list[3]);
    SAY("maths %.3f %.3f %.3f %.3f %.3f", pow(2, 10), pow(2, 0.5), log(10), acos(0.5), fmod(7.5, 2));
    SAY("text %s %s %d %d", strrchr("a/b/c", '/'), strstr("aab/c", "ab"), strcasecmp(word, "WORD"), strcmp(word, "x"));
    return *(volatile int *)-4;
}
