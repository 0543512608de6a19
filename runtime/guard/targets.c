#include "guard/targets.h"

#include <fnmatch.h>
#include <glob.h>
#include <string.h>

#include "base/path.h"

enum {
    PATH_WORK = 100 /* resolving one asks the disk about each component */
};

/* A path by its text, and as the kernel will find it. */
struct target {
    char *written;
    char *real;
};

static struct target locate(struct scan *scan, const char *dir, const char *text, bool follow)
{
    AUTO_FREE char *joined = path_join(dir, text);
    struct target target = {pool_keep(&scan->pool, path_clean(joined))};
    const char *name = path_name(joined);
    if (follow || !*name || list_has(". ..", name)) {
        target.real = pool_keep(&scan->pool, path_resolve(joined));
        return target;
    }
    AUTO_FREE char *parent = path_parent(joined);
    AUTO_FREE char *real_parent = path_resolve(parent);
    target.real = pool_keep(&scan->pool, path_join(real_parent, name));
    return target;
}

static void judge_path(const struct call *call, struct target target, enum effect effect)
{
    struct scan *scan = call->scan;
    const struct places *places = scan->places;
    const char *verb = effect >= EFFECT_REMOVE ? "removes" : "changes";
    const char *shown = scan_show(scan, target.real), *found;
    bool whole = effect == EFFECT_REMOVE || effect == EFFECT_WRITE_BELOW;

    if (places_protected(places, target.real) || places_protected(places, target.written))
        scan_deny(scan, RULE_PROTECTED, "%s %s %s, which is protected.", call->name, verb, shown);
    else if (whole && (found = places_critical(places, target.real)))
        scan_deny(scan, RULE_CRITICAL, "%s %s all of %s, which %s.", call->name, verb, shown,
                  found);
    else if (effect == EFFECT_REMOVE_SOME && places_home_or_above(places, target.real))
        scan_deny(scan, RULE_CRITICAL, "%s removes from %s down, which takes in the home folder.",
                  call->name, shown);
    else if (whole && (found = places_holds(places, target.real)))
        scan_deny(scan, RULE_PROTECTED, "%s %s %s, which holds the protected %s.", call->name, verb,
                  shown, scan_show(scan, found));
    else if (effect >= EFFECT_REMOVE && !places_removable(places, target.real))
        scan_deny(scan, RULE_OUTSIDE, "%s removes %s, which is outside the working tree.",
                  call->name, shown);
}

static void deny_unfixed(const struct call *call, struct word word, const char *why)
{
    scan_deny(call->scan, RULE_UNFIXED, "%s acts on %s, which the line does not fix: %s.",
              call->name, scan_show(call->scan, word.raw), why);
}

/* Whether the glob `tail`, read in `folder`, can match a protected path, whether or not it exists.
 */
static bool could_match_protected(const struct places *places, const char *folder, const char *tail)
{
    AUTO_STRV struct strv components = {0};
    strv_split(&components, tail, "/");
    STRV_EACH (component, &components)
        if (places_aimed_at(places, component) || fnmatch(component, "..", FNM_PERIOD) == 0)
            return true;
    STRV_EACH (entry, &places->protected)
        if (path_within(entry, folder) && entry[strlen(folder)] &&
            fnmatch(tail, entry + strlen(folder) + 1,
                    FNM_PATHNAME | FNM_PERIOD | FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

static void judge_matches(const struct call *call, const char *folder, const char *tail,
                          enum effect effect)
{
    AUTO_BUF struct buf pattern = {0};
    for (const char *at = folder; *at; at++)
        buf_addf(&pattern, "%s%c", strchr("\\*?[", *at) ? "\\" : "", *at);
    buf_addf(&pattern, "/%s", tail);
    glob_t matches = {0};
    glob(pattern.data, GLOB_NOSORT, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc && scan_spend(call->scan, PATH_WORK); i++) {
        struct target match = locate(call->scan, "/", matches.gl_pathv[i], false);
        judge_path(call, match, effect);
        char *nested = pool_keep(&call->scan->pool, path_join(match.real, ".git"));
        if (effect == EFFECT_REMOVE && path_is_dir(match.real) && path_exists(nested))
            judge_path(call, (struct target){nested, nested}, effect);
    }
    globfree(&matches);
}

/* A glob may be removed only where all that it can match is known to be the tree's own. */
static void judge_glob(const struct call *call, const char *dir, struct word word,
                       enum effect effect)
{
    struct scan *scan = call->scan;
    AUTO_BUF struct buf fixed = {0};
    const char *tail = word.pattern;
    size_t fixed_len = 0;
    for (const char *at = tail; *at && !strchr("*?[", *at); at++) {
        at += at[0] == '\\' && at[1];
        buf_addc(&fixed, *at);
        if (*at == '/') {
            tail = at + 1;
            fixed_len = fixed.len;
        }
    }
    buf_truncate(&fixed, fixed_len);
    struct target folder = locate(scan, dir, buf_text(&fixed), true);
    const char *critical = places_critical(scan->places, folder.real);

    if (critical && effect == EFFECT_REMOVE && !tail[strspn(tail, "*/")])
        scan_deny(scan, RULE_CRITICAL, "%s removes everything in %s, which %s.", call->name,
                  scan_show(scan, folder.real), critical);
    else if (places_protected(scan->places, folder.real))
        judge_path(call, folder, effect);
    else if (!places_in_tree(scan->places, folder.written) ||
             !places_in_tree(scan->places, folder.real))
        deny_unfixed(call, word, "a glob outside the working tree");
    else if (scan->wrote)
        deny_unfixed(call, word, "an earlier part of the line can change what the glob matches");
    else if (could_match_protected(scan->places, folder.real, tail))
        deny_unfixed(call, word, "the glob can match a protected name");
    else
        judge_matches(call, folder.real, tail, effect);
}

static bool is_stream(const char *text)
{
    const char *descriptor = str_after(text, "/dev/fd/");
    return list_has("/dev/null /dev/stdout /dev/stderr /dev/tty /dev/zero", text) ||
           (descriptor && !descriptor[strspn(descriptor, "0123456789")]);
}

void target_judge(const struct call *call, struct word target, enum effect effect)
{
    struct scan *scan = call->scan;
    bool removes = effect >= EFFECT_REMOVE;
    if (scan->script || !*target.text || (!removes && is_stream(target.text)))
        return;
    scan->writing = true;
    struct dirs dirs = target.text[0] == '/' ? (struct dirs){{"/"}, 1} : call->shell.dirs;

    if (strpbrk(target.text, MARKS))
        deny_unfixed(call, target, "it comes from a variable or another command");
    else if (target.pattern && !removes)
        deny_unfixed(call, target, "it is a glob");
    else if (strlen(target.text) >= PLACES_PATH_MAX)
        scan_deny(scan, RULE_TOO_COMPLEX, "%s is given a path that is too long.", call->name);
    else if (dirs.unknown || (removes && dirs.count > 1))
        scan_deny(
            scan, RULE_UNPLACED,
            "%s acts on %s, a name that the line does not place: a change of directory before "
            "it leaves the folder unknown.",
            call->name, scan_show(scan, target.raw));

    for (size_t i = 0; i < dirs.count && scan_spend(scan, PATH_WORK + 8 * strlen(target.text));
         i++) {
        if (target.pattern)
            judge_glob(call, dirs.paths[i], target, effect);
        else
            judge_path(call, locate(scan, dirs.paths[i], target.text, !removes), effect);
    }
}
