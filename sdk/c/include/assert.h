#include "temblor_libc.h"
