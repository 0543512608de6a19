#include "fence/reveal.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/path.h"

enum {
    LINKS_MAX = 40
};

/* The hide that keeps the real path from being read, where `past` is enough to open it. */
static const struct rule *openable(const struct policy *policy, const char *real, enum hold past)
{
    struct decision read = policy_decide(policy, ACCESS_READ, real);
    const struct rule *firmest = policy_firmest(policy, real);
    return read.allowed || (firmest && firmest->hold > past) ? NULL : read.rule;
}

static bool is_anybodys(const struct needs *needs, const char *path)
{
    return policy_cover(needs->policy, RULE_WRITE, path) ||
           path_within_any(path, strv_list(needs->lanes)) ||
           (path_within(path, needs->checkout) && !path_within(path, needs->git_dir));
}

/* The real path, and in `links` each link on the way. NULL where nothing trusted is there. */
static char *follow(const struct needs *needs, const char *path, struct strv *links)
{
    AUTO_FREE char *at = str_dup("/");
    AUTO_FREE char *todo = str_dup(path);
    for (const char *rest = todo; *(rest += strspn(rest, "/"));) {
        AUTO_FREE char *name = str_ndup(rest, strcspn(rest, "/"));
        AUTO_FREE char *joined = path_join(at, name);
        AUTO_FREE char *next = path_clean(joined);
        char target[PATH_MAX] = "";
        rest += strlen(name);
        if (readlink(next, target, sizeof target - 1) < 0) {
            str_take(&at, STEAL(next));
            continue;
        }
        if (links->len == LINKS_MAX || is_anybodys(needs, next))
            return NULL;
        strv_push(links, next);
        str_take(&todo, str_format("%s/%s", target, rest));
        rest = todo;
        if (target[0] == '/')
            str_take(&at, str_dup("/"));
    }
    return path[0] == '/' && path_exists(at) ? STEAL(at) : NULL;
}

bool reveal_is_steered(const struct needs *needs, const char *path)
{
    AUTO_STRV struct strv links = {0};
    AUTO_FREE char *trusted = follow(needs, path, &links);
    return !trusted && access(path, F_OK) == 0;
}

/* As follow, and keeps the links for the launch. */
static char *pave(const struct needs *needs, const char *path, enum hold past, const char *reason)
{
    AUTO_STRV struct strv links = {0};
    char *real = follow(needs, path, &links);
    STRV_EACH (link, &links)
        if (real && openable(needs->policy, link, past))
            policy_add(needs->policy, RULE_LINK, link, reason);
    return real;
}

void reveal_path(struct policy *policy, const char *path, enum hold past, const char *reason)
{
    AUTO_FREE char *real = pave(&(struct needs){.policy = policy}, path, past, reason);
    const struct rule *hide = real ? openable(policy, real, past) : NULL;
    if (hide && !str_eq(hide->value, real))
        policy_add(policy, RULE_READ, real, reason);
}

void reveal_each(struct policy *policy, const struct strv *paths, enum hold past,
                 const char *reason)
{
    STRV_EACH (path, paths)
        reveal_path(policy, path, past, reason);
}

void reveal_need(struct needs *needs, const char *path, const char *reason)
{
    AUTO_FREE char *real = pave(needs, path, HOLD_VEIL, reason);
    const struct rule *hide = real ? openable(needs->policy, real, HOLD_VEIL) : NULL;
    if (!hide || str_eq(hide->value, real))
        return;
    if (hide->kind == RULE_PRIVATE) {
        char *entry = real + strlen(hide->value) + 1;
        entry[strcspn(entry, "/")] = '\0';
    }
    policy_add(needs->policy, RULE_READ, real, reason);
}

static bool has(const char *folder, const char *name)
{
    AUTO_FREE char *path = path_join(folder, name);
    return path_exists(path);
}

static bool is_program_folder(const char *folder)
{
    return str_in(path_name(folder), STR_LIST("bin", "sbin", "shims", "libexec"));
}

/* A folder with programs and their libraries is taken whole, unless it holds the person's work. */
static void reveal_prefix(struct needs *needs, const char *prefix, const char *reason)
{
    AUTO_FREE char *local = path_join(needs->home, ".local");
    if (has(prefix, "lib") && !has(prefix, ".git") && !path_within(local, prefix) &&
        !path_within(needs->checkout, prefix)) {
        reveal_need(needs, prefix, reason);
        return;
    }
    for (const char *const *name = STR_LIST("lib", "lib64", "libexec"); *name; name++) {
        AUTO_FREE char *path = path_join(prefix, *name);
        reveal_need(needs, path, reason);
    }
}

/* Returns whether `real` lies in a tree of npm's, which is then taken whole. */
static bool reveal_packages(struct needs *needs, const char *real, const char *reason)
{
    const char *found = strstr(real, "/node_modules/");
    AUTO_FREE char *tree =
        found ? str_format("%.*s/node_modules", (int)(found - real), real) : NULL;
    if (tree)
        reveal_need(needs, tree, reason);
    return tree;
}

/* A package manager's folder has thousands of links, so each gets one look before it is followed.
 */
static bool may_lead_behind_veil(const struct needs *needs, const char *folder, const char *link)
{
    char target[PATH_MAX] = "";
    if (readlink(link, target, sizeof target - 1) < 0 || !strchr(target, '/'))
        return false;
    const char *const *veils = strv_list(&needs->veils);
    AUTO_FREE char *joined = path_join(folder, target);
    AUTO_FREE char *next = path_clean(joined);
    AUTO_FREE char *last = path_within_any(needs->home, veils) ? path_resolve(link) : NULL;
    return path_within_any(next, veils) || path_within_any(last, veils);
}

void reveal_programs(struct needs *needs, const char *folder, const char *reason)
{
    AUTO_FREE char *real = pave(needs, folder, HOLD_VEIL, reason);
    /* The system's own are thousands, and lead nowhere that is hidden. */
    if (!real || strv_has(&needs->searched, real) ||
        str_in(real, STR_LIST("/usr/bin", "/usr/sbin", "/bin", "/sbin")))
        return;
    strv_push(&needs->searched, real);
    reveal_need(needs, real, reason);
    AUTO_FREE char *prefix = path_parent(real);
    if (!reveal_packages(needs, real, reason) && is_program_folder(real))
        reveal_prefix(needs, prefix, reason);

    AUTO_STRV struct strv names = {0};
    dir_list(real, &names, NULL);
    STRV_EACH (name, &names) {
        AUTO_FREE char *link = path_join(real, name);
        if (!may_lead_behind_veil(needs, real, link) || access(link, X_OK) < 0)
            continue;
        AUTO_FREE char *program = pave(needs, link, HOLD_VEIL, reason);
        if (!program || !path_is_file(program) || reveal_packages(needs, program, reason))
            continue;
        AUTO_FREE char *holder = path_parent(program);
        if (is_program_folder(holder))
            reveal_programs(needs, holder, reason);
        reveal_need(needs, program, reason);
    }
}
