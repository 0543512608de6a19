/* The witness for "this path changed". */
#pragma once

#include <stdint.h>

/* Covers the names, types, modes, contents and files' modification times at and below `path`. */
uint64_t fingerprint(const char *path);
