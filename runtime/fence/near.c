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

static bool resembles(const char *typed, const char *word)
{
    AUTO_FREE char *folded = text_fold(typed);
    return within(folded, word, 1);
}

/* Only one section is read, so a command in any that resembles it is worth a word. */
static void warn_of_command(const cJSON *parent, const char *prefix, const char *word,
                            const char *file, struct strv *warnings)
{
    const cJSON *section, *line;
    cJSON_ArrayForEach (section, parent) {
        if (!section->string || !resembles(section->string, "lanes") || !cJSON_IsObject(section))
            continue;
        cJSON_ArrayForEach (line, section)
            if (resembles(line->string, word))
                strv_pushf(warnings, "%s: \"%s%s.%s\" is not read; did you mean \"lanes.%s\"?",
                           file, prefix, section->string, line->string, word);
    }
}

void near_warn_commands(const struct config *config, struct strv *warnings)
{
    const char *const unset[] = {config->setup ? NULL : "setup", config->check ? NULL : "check"};
    for (size_t i = 0; i < COUNT(unset); i++) {
        if (!unset[i])
            continue;
        warn_of_command(config->repository, "", unset[i], ".abcd/config.json", warnings);
        warn_of_command(config->machine, "", unset[i], config->file, warnings);
        warn_of_command(json_get(config->machine, "runner"), "runner.", unset[i], config->file,
                        warnings);
    }
}
