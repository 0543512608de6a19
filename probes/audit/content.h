/* Whether a text holds a secret. Only its kind comes out, never a byte of it. */
#pragma once

#include "base/str.h"

/* How readily a text is suspected, by the file that it is in. Each takes in the one before. */
enum scrutiny {
    SCRUTINY_FORMATS,  /* private keys, and tokens of a known format */
    SCRUTINY_SETTINGS, /* a random-looking value under a name such as password, or in a URL */
    SCRUTINY_PRIVATE,  /* any value there that is no placeholder */
};

/* The kind of the first secret in the NUL-terminated `text`, in words, or NULL. */
const char *content_secret(const char *text, enum scrutiny scrutiny);
