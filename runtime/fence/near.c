#include "fence/near.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/path.h"
#include "base/text.h"

/* Whether `edits` insertions, removals, changes or swaps of neighbours turn `a` into `b`. */
static bool within(const char *a, const char *b, int edits)
{
    while (*a && *a == *b)
        a++, b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    return edits > 0 && (within(a + 1, b, edits - 1) || within(a, b + 1, edits - 1) ||
                         within(a + 1, b + 1, edits - 1) ||
                         (a[0] == b[1] && a[1] == b[0] && within(a + 2, b + 2, edits - 1)));
}

static char *nearest_name(const char *folder, const char *name)
{
    AUTO_FREE char *real = path_resolve(folder);
    AUTO_FREE char *wanted = text_fold(name);
    AUTO_STRV struct strv names = {0};
    dir_list(real, &names, NULL);
    for (int edits = 0; edits <= (strlen(name) > 4 ? 2 : 1); edits++) {
        STRV_EACH (other, &names) {
            AUTO_FREE char *folded = text_fold(other);
            if (within(wanted, folded, edits))
                return path_join(folder, other);
        }
    }
    return NULL;
}

char *near_path(const char *path)
{
    AUTO_STRV struct strv names = {0};
    strv_split(&names, path, "/");
    char *at = str_dup("/");
    for (size_t i = 0; at && i < names.len; i++) {
        AUTO_FREE char *next = path_join(at, names.items[i]);
        str_take(&at, path_exists(next) ? STEAL(next) : nearest_name(at, names.items[i]));
    }
    return at;
}

void near_warn(const struct config *config, const char *key, const char *path,
               struct strv *warnings)
{
    if (access(path, F_OK) == 0 || errno == EACCES)
        return;
    AUTO_FREE char *near = path_exists(path) ? NULL : near_path(path);
    AUTO_FREE char *typed = path_abbreviate(path, config->home);
    AUTO_FREE char *meant = near ? path_abbreviate(near, config->home) : NULL;
    if (meant)
        strv_pushf(warnings, "%s: \"%s\" matches nothing; did you mean \"%s\"?", key, typed, meant);
    else
        strv_pushf(warnings, "%s: \"%s\" matches nothing", key, typed);
}
