/* The mutants of what a landing inspects, of what runs outside, and of what keeps work. */

#include <sys/stat.h>

#include "fence/admit.h"
#include "git/git.h"
#include "inspect/origin.h"
#include "inspect/repair.h"
#include "inspect/unseen.h"
#include "lane/pins.h"
#include "lane/private.h"
#include "lane/push.h"
#include "mutant.h"

WRAP(origin_of_launch);
WRAP(origin_claimed);
WRAP(origin_drop_theirs);
WRAP(private_follow);
WRAP(proc_run);
WRAP(admit_program);
WRAP(lstat);
WRAP(unseen_refuse);
WRAP(worktree_check_unshared);
WRAP(pins_add);
WRAP(repair_finished);
WRAP(push_has_name);

int __wrap_origin_of_launch(const struct worktree *tree, const char *head, const struct strv *old,
                            const struct strv *before, const struct strv *after, struct strv *ids,
                            struct error *err)
{
    static const struct strv none;
    if (skipped("own-commits"))
        before = after = &none;
    return __real_origin_of_launch(tree, head, old, skipped("origin") ? after : before, after, ids,
                                   err);
}

void __wrap_origin_claimed(const struct worktree *tree, struct strv *ids)
{
    if (!skipped("origin") && !skipped("afresh"))
        __real_origin_claimed(tree, ids);
}

int __wrap_origin_drop_theirs(const struct worktree *tree, const struct strv *refs,
                              struct strv *ids, struct error *err)
{
    if (skipped("afresh"))
        strv_free(ids);
    return __real_origin_drop_theirs(tree, refs, ids, err);
}

int __wrap_private_follow(const struct worktree *tree, const char *head, bool as_left,
                          const char *unsigned_head, struct error *err)
{
    return __real_private_follow(tree, head, as_left || skipped("follow"), unsigned_head, err);
}

int __wrap_proc_run(const struct proc_spec *spec, const struct buf *input, long long timeout_ms,
                    struct proc_result *result, struct error *err)
{
    struct proc_spec changed = *spec;
    AUTO_STRV struct strv argv = {0};
    AUTO_STRV struct strv env = {0};
    for (const char *const *word = spec->argv; *word; word++) {
        bool drop = (skipped("real-history") && str_starts(*word, "core.useReplaceRefs")) ||
                    (skipped("no-hooks") &&
                     (str_starts(*word, "hook.") || str_starts(*word, "core.hooksPath")));
        if (!skipped("no-hooks") || !str_starts(*word, "--config-env=hook."))
            strv_push(&argv, drop ? "mutant.dropped=1" : *word);
    }
    changed.argv = strv_list(&argv);
    if (skipped("real-history") && spec->env) {
        strv_extend(&env, spec->env);
        env_set(&env, "GIT_NO_REPLACE_OBJECTS", NULL);
        env_set(&env, "GIT_GRAFT_FILE", NULL);
        changed.env = strv_list(&env);
    }
    return __real_proc_run(&changed, input, timeout_ms, result, err);
}

char *__wrap_admit_program(struct admission *admission, const char *name, const char *search,
                           struct error *err)
{
    return skipped("git-admission") && str_eq(name, "git")
               ? proc_find(name, admission->path)
               : __real_admit_program(admission, name, search, err);
}

int __wrap_lstat(const char *path, struct stat *info)
{
    int result = __real_lstat(path, info);
    if (skipped("owners"))
        info->st_uid = 0;
    return result;
}

int __wrap_unseen_refuse(const struct worktree *tree, struct error *err)
{
    return skipped("unseen") ? 0 : __real_unseen_refuse(tree, err);
}

int __wrap_worktree_check_unshared(const struct worktree *tree, struct error *err)
{
    return skipped("checked-out") ? 0 : __real_worktree_check_unshared(tree, err);
}

int __wrap_pins_add(const struct lane *lane, const char *head, struct error *err)
{
    return skipped("pins") ? 0 : __real_pins_add(lane, head, err);
}

int __wrap_repair_finished(const struct worktree *tree, struct error *err)
{
    return skipped("finished") ? 0 : __real_repair_finished(tree, err);
}

bool __wrap_push_has_name(const struct repo *repo, const char *name)
{
    return !skipped("pushed-names") && __real_push_has_name(repo, name);
}
