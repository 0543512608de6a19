#include "inspect/commits.h"

#include "base/text.h"
#include "git/git.h"

enum {
    SUBJECT_MAX = 200
};

int commits_inspect(const struct repo *repo, const char *head, const struct strv *old,
                    const struct strv *wanted, const struct concerns *concerns,
                    struct findings *findings, struct error *err)
{
    AUTO_STRV struct strv lines = {0};
    AUTO_STRV struct strv ids = {0};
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
        strv_push(&ids, id);
        *LIST_ADD(findings->commits) = (struct commit){STEAL(id), text_clip(subject, SUBJECT_MAX)};
    }

    return contents_inspect(repo, &ids, concerns, findings, err);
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
