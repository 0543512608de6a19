#include "inspect/commits.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "git/git.h"

enum {
    SUBJECT_MAX = 200
};

/* Beyond the fence's own: what a harness, a shell or git obeys once the commit is checked out. */
static const char *const obeyed_later[] = {
    ".claude/settings*.json",
    ".claude/hooks",
    "opencode.json",
    "opencode.jsonc",
    ".opencode",
    ".envrc",
    ".abcd",
    ".git",
    NULL,
};

static void add_hooks_path(const struct repo *repo, struct strv *patterns)
{
    const char *value = repo_config(repo, "core.hookspath");
    AUTO_FREE char *real = repo_config_path(repo, "core.hookspath");
    AUTO_FREE char *joined = value ? path_join(repo->checkout, value) : NULL;
    AUTO_FREE char *written = joined ? path_clean(joined) : NULL;
    const char *const places[] = {real, written};
    for (size_t i = 0; i < COUNT(places); i++) {
        if (!path_within(places[i], repo->checkout) || str_eq(places[i], repo->checkout))
            continue;
        const char *relative = places[i] + strlen(repo->checkout) + 1;
        /* husky's _ folder only calls the scripts beside it. */
        strv_take(patterns, str_ends(relative, "/_") ? path_parent(relative) : str_dup(relative));
    }
}

/* At any depth and in any case; also where `path` would put a link in place of a pattern's parent.
 */
static bool is_protected(const char *path, const struct strv *patterns)
{
    for (const char *at = path; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL) {
        STRV_EACH (pattern, patterns) {
            size_t len = strlen(at);
            if (fnmatch(pattern, at, FNM_PATHNAME | FNM_LEADING_DIR | FNM_CASEFOLD) == 0 ||
                (strncasecmp(pattern, at, len) == 0 && pattern[len] == '/'))
                return true;
        }
    }
    return false;
}

/* `changes` holds commit ids, each followed by pairs of ":<modes> <ids> <status>" and a path. */
static void block_changes(const struct strv *changes, const struct strv *patterns,
                          struct findings *findings)
{
    const char *commit = "";
    for (size_t i = 0; i < changes->len; i++) {
        const char *change = changes->items[i];
        if (change[0] != ':' || i + 1 == changes->len) {
            commit = change;
            continue;
        }
        const char *path = changes->items[++i];
        if (str_starts(strchr(change, ' '), " 160000"))
            findings_block(findings, "nested", path, "commit %.12s adds or moves the submodule %s",
                           commit, path);
        if (!is_protected(path, patterns))
            continue;
        findings_block(findings, "protected", path,
                       "commit %.12s touches %s, which programs outside the fence obey", commit,
                       path);
        if (!strchr(path, '/') && !str_ends(change, "D"))
            strv_add(&findings->committed_names, path);
    }
}

int commits_inspect(const struct repo *repo, const char *head, const struct strv *old,
                    const struct strv *wanted, const char *const *protected_names,
                    struct findings *findings, struct error *err)
{
    AUTO_STRV struct strv lines = {0};
    AUTO_BUF struct buf ids = {0};
    AUTO_BUF struct buf stops = {0};
    git_range(&stops, strv_list(NULL), strv_list(old));
    /* `head` comes before the option that lets one of `old` be missing. */
    struct git_call list = {.args = STR_LIST("rev-list", "--reverse", "--topo-order", "--oneline",
                                             "--no-abbrev-commit", "--encoding=UTF-8", head,
                                             "--ignore-missing", "--stdin", "--"),
                            .input = &stops};
    if (git_records(repo, &list, '\n', &lines, err) < 0)
        return -1;
    STRV_EACH (line, &lines) {
        AUTO_FREE char *id = str_ndup(line, GIT_ID_LEN);
        if (!strv_search(wanted, id))
            continue;
        const char *subject = line + GIT_ID_LEN + (line[GIT_ID_LEN] == ' ');
        buf_addf(&ids, "%s\n", id);
        *LIST_ADD(findings->commits) = (struct commit){STEAL(id), text_clip(subject, SUBJECT_MAX)};
    }

    AUTO_STRV struct strv changes = {0};
    AUTO_STRV struct strv patterns = {0};
    struct git_call diff = {.args = STR_LIST("diff-tree", "--stdin", "-r", "-m", "--root", "-z",
                                             "--raw", "--no-renames", "--ignore-submodules=none"),
                            .input = &ids};
    if (ids.len && git_records(repo, &diff, '\0', &changes, err) < 0)
        return -1;
    strv_extend(&patterns, obeyed_later);
    add_hooks_path(repo, &patterns);
    for (; *protected_names; protected_names++)
        strv_take(&patterns, path_unmarked(*protected_names));
    block_changes(&changes, &patterns, findings);
    return 0;
}

bool commits_in_history(const struct repo *repo, const struct strv *ids, const char *head)
{
    AUTO_BUF struct buf revisions = {0};
    STRV_EACH (id, ids)
        buf_addf(&revisions, "%s^{commit}\n", id);
    buf_addf(&revisions, "^%s\n", head);
    struct git_call beyond = {.args = STR_LIST("rev-list", "--max-count=1", "--stdin"),
                              .input = &revisions};
    AUTO_FREE char *stray = ids->len ? git_line(repo, &beyond, NULL) : str_dup("");
    return str_eq(stray, "");
}
