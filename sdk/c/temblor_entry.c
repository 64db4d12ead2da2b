/* The module's export. The build renames the mod's own vmMain. */
#include "temblor_libc.h"

void dllEntry(int (*syscall)(int number, ...));
int mod_vmMain(int command, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l);

__attribute__((export_name("vmMain")))
int temblor_main(int command, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l) {
    dllEntry(temblor_syscall);
    return mod_vmMain(command, a, b, c, d, e, f, g, h, i, j, k, l);
}
