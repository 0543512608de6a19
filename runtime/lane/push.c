#include "lane/push.h"

#include <string.h>

#include "base/dir.h"
#include "base/path.h"
#include "git/git.h"
#include "git/refs.h"

char *push_find_remote(const struct repo *repo, const char *wanted, struct error *err)
{
    AUTO_STRV struct strv remotes = {0};
    if (git_records(repo, &(struct git_call){.args = STR_LIST("remote")}, '\n', &remotes, err) < 0)
        return NULL;
    const char *usual = remotes.len == 1 ? remotes.items[0] : "origin";
    const char *name = str_or(wanted, str_or(repo_config(repo, "remote.pushdefault"), usual));
    if (strv_has(&remotes, name))
        return str_dup(name);
    AUTO_FREE char *known = strv_join(&remotes, ", ");
    error_set(err, "the repository has no remote named %s (it has %s)", name,
              str_or(known, "none"));
    error_fix(err, "name one with --remote, or use --no-push");
    return NULL;
}

/* A clone of a single branch keeps no remote-tracking ref of what it pushes, so we keep a mark. */
static char *mark_of(const struct repo *repo, const char *branch)
{
    return str_format("%s/pushed/%s", repo->records, branch);
}

bool push_has_name(const struct repo *repo, const char *name)
{
    AUTO_FREE char *folder = path_join("build", name);
    AUTO_FREE char *mark = mark_of(repo, folder);
    AUTO_STRV struct strv refs = {0};
    STRV_EACH (entry, &repo->config) {
        const char *remote = str_after(entry, "remote.");
        const char *end = remote ? strstr(remote, ".url\n") : NULL;
        AUTO_FREE char *tracking =
            end ? str_format("refs/remotes/%.*s/%s", (int)(end - remote), remote, folder) : NULL;
        if (tracking)
            refs_read(repo, repo->git_dir, tracking, &refs, NULL);
    }
    return refs.len || path_exists(mark);
}

static void add_lines(struct strv *said, const struct buf *text)
{
    for (const char *at = text->data; at < text->data + text->len; at++) {
        size_t len = strcspn(at, "\r\n");
        AUTO_FREE char *line = str_ndup(at, len);
        if (*str_trim(line) && !str_starts(line, "hint:"))
            strv_take(said, STEAL(line));
        at += len;
    }
}

/* The person's pre-push hook runs from the checkout, where a relative hooks path is their own. */
int push_branch(const struct worktree *tree, const char *remote, const char *head,
                struct strv *said, struct error *err)
{
    AUTO_FREE char *hooks = repo_config_path(tree->repo, "core.hookspath");
    AUTO_FREE char *refspec = str_format("%s:%s", head, tree->ref);
    bool editable = path_within(hooks, tree->path) || path_within(hooks, tree->repo->store);
    struct git_call call = {.args = STR_LIST("push", "--quiet", "--no-follow-tags",
                                             "--recurse-submodules=no", "--", remote, refspec),
                            .mode = editable ? GIT_POPULATE : GIT_PERSONAL};
    AUTO_RESULT struct proc_result result = {0};
    if (git_try(tree->repo, &call, &result, err) < 0)
        return -1;
    add_lines(said, &result.out);
    add_lines(said, &result.err);
    AUTO_FREE char *mark = mark_of(tree->repo, tree->branch);
    if (result.status == 0) {
        dir_make(mark, 0700, NULL);
        return 0;
    }
    error_set(err, "git push failed: %s",
              said->len ? said->items[said->len - 1] : "it gave no reason");
    return error_fix(err,
                     "nothing is lost: the work is on %s. Mend that, then land again; a push "
                     "is never forced",
                     tree->branch);
}
