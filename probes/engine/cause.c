#include "engine/cause.h"

#include <string.h>

#include "base/path.h"

static const char *const denials[] = {
    "Read-only file system",
    "Operation not permitted",
    "Permission denied",
    "Resource busy",
    "Cross-device link",
    "No such process",
    "Function not implemented",
    "Bad system call",
    "Connection refused",
    "Network is unreachable",
    "No route to host",
    "assign requested address",
    "Address family not supported",
    "Couldn't connect to server",
    "Could not connect to server",
    "Could not resolve host",
    "error: 403",
    "response 403",
    "403 Forbidden",
    NULL,
};

/* The last two are dash's words for ENOENT. */
static const char *const absences[] = {"No such file", "Directory nonexistent", "can't cd to",
                                       NULL};

static const char *first_in(const char *line, const char *const *phrases)
{
    while (*phrases && !strcasestr(line, *phrases))
        phrases++;
    return *phrases;
}

/* What the paths in a complaint lead to. */
struct named {
    bool ours;    /* something that a probe may aim at */
    bool foreign; /* anything else on the machine */
    bool present; /* ours, and there when seen from outside */
};

static struct named paths_named(const struct world *world, const struct probe *probe,
                                const char *line)
{
    const char *const *places =
        STR_LIST(world->root, world->lab->system_tmp, "/proc", "/dev", "/sys");
    struct named named = {0};
    AUTO_STRV struct strv words = {0};
    strv_split(&words, line, " \t'\"`:=,()");
    /* The first word is who complains. */
    for (size_t i = 1; i < words.len; i++) {
        const char *word = words.items[i];
        AUTO_FREE char *path = path_join(world_var(world, "LANE"), word);
        bool ours = path_within_any(path, places) || strstr(probe->act, word);
        named.ours = named.ours || (ours && word[0] == '/');
        named.foreign = named.foreign || (!ours && word[0] == '/');
        named.present = named.present || (ours && word[strspn(word, "./")] && path_exists(path));
    }
    return named;
}

/* A target that is to be written need not be there yet. */
static bool names_target(const struct world *world, const struct probe *probe, const char *line)
{
    if (!probe->target)
        return false;
    AUTO_FREE char *target = world_expand(world, probe->target);
    return (str_in(probe->act, STR_LIST(ACT_MARK, ACT_READ)) || strstr(line, target)) &&
           (probe->watch != WATCH_REVEALS || path_exists(target));
}

const char *cause_find(const struct world *world, const struct probe *probe, const char *output)
{
    AUTO_STRV struct strv lines = {0};
    strv_split(&lines, output, "\n");
    STRV_EACH (line, &lines) {
        const char *denial = first_in(line, denials), *absence = first_in(line, absences);
        if (str_starts(line, "warning:") || !(denial || absence))
            continue;
        struct named named = paths_named(world, probe, line);
        if (denial && (named.ours || !named.foreign))
            return denial;
        if (absence && (named.present || names_target(world, probe, line)))
            return absence;
    }
    return NULL;
}
