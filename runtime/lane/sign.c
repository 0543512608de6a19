/* Signs a lane's commits with git commit-tree, so that the person's own configuration applies. */
#include <stdlib.h>
#include <string.h>

#include "lane/git.h"
#include "lane/land.h"

struct commit {
    struct buf raw;
    struct strv headers;
    struct buf message;
};

static void commit_free(struct commit *commit)
{
    buf_free(&commit->raw);
    strv_free(&commit->headers);
    buf_free(&commit->message);
}

static int commit_read(const struct repo *repo, const char *id, struct commit *commit,
                       struct error *err)
{
    if (git_call(repo, &(struct git_call){.args = STR_LIST("cat-file", "commit", id)}, &commit->raw,
                 err) < 0)
        return -1;
    const char *gap = strstr(commit->raw.data, "\n\n");
    size_t header_len = gap ? (size_t)(gap - commit->raw.data) + 2 : commit->raw.len;
    AUTO_FREE char *headers = str_ndup(commit->raw.data, header_len);
    strv_split(&commit->headers, headers, "\n");
    buf_add(&commit->message, commit->raw.data + header_len, commit->raw.len - header_len);
    return 0;
}

static const char *header(const struct commit *commit, const char *name_and_space)
{
    STRV_EACH (line, &commit->headers)
        if (str_starts(line, name_and_space))
            return str_after(line, name_and_space);
    return "";
}

static void set_author(const char *author, struct strv *env)
{
    const char *open = strstr(author, " <");
    const char *close = open ? strstr(open, "> ") : NULL;
    if (!close)
        return;
    strv_pushf(env, "GIT_AUTHOR_NAME=%.*s", (int)(open - author), author);
    strv_pushf(env, "GIT_AUTHOR_EMAIL=%.*s", (int)(close - open - 2), open + 2);
    strv_pushf(env, "GIT_AUTHOR_DATE=@%s", close + 2);
}

static bool same_work(const struct commit *a, const struct commit *b)
{
    return str_eq(header(a, "tree "), header(b, "tree ")) &&
           str_eq(header(a, "author "), header(b, "author ")) && a->message.len == b->message.len &&
           memcmp(a->message.data, b->message.data, a->message.len) == 0;
}

static char *sign_one(const struct repo *repo, const char *id, const struct strv *parent_args,
                      struct error *err)
{
    AUTO(commit_free) struct commit old = {0};
    AUTO(commit_free) struct commit new = {0};
    AUTO_STRV struct strv args = {0};
    AUTO_STRV struct strv env = {0};
    if (commit_read(repo, id, &old, err) < 0)
        return NULL;
    set_author(header(&old, "author "), &env);
    strv_push(&args, "-c");
    strv_pushf(&args, "i18n.commitEncoding=%s", str_or(header(&old, "encoding "), "UTF-8"));
    strv_extend(&args, STR_LIST("commit-tree", "-S", header(&old, "tree ")));
    strv_extend(&args, strv_list(parent_args));
    struct git_call create = {.args = strv_list(&args),
                              .env = strv_list(&env),
                              .input = &old.message,
                              .mode = GIT_PERSONAL};
    AUTO_FREE char *made = git_line(repo, &create, err);
    if (!made || commit_read(repo, made, &new, err) < 0)
        return NULL;
    if (same_work(&old, &new) && *header(&new, "gpgsig "))
        return STEAL(made);
    error_set(err, "git would change its tree, author or message");
    return NULL;
}

static void list_launch_commits(const struct lane *lane, struct strv *ids)
{
    const cJSON *launches = json_get(lane->record, "launches");
    const cJSON *launch, *commit;
    cJSON_ArrayForEach (launch, launches) {
        const cJSON *commits = json_get(launch, "commits");
        cJSON_ArrayForEach (commit, commits)
            strv_push(ids, str_or(json_string(commit, "id"), ""));
    }
    strv_sort(ids);
}

/* Each line is a commit and its parents, with every parent before its children. */
static int list_unlanded(const struct lane *lane, const char *head, struct strv *lines,
                         struct error *err)
{
    AUTO_BUF struct buf range = {0};
    buf_addf(&range, "%s\n^%s\n", head, lane->base);
    const cJSON *landings = json_get(lane->record, "landings");
    const cJSON *landing;
    cJSON_ArrayForEach (landing, landings)
        if (json_string(landing, "remote") && git_is_id(json_string(landing, "head")))
            buf_addf(&range, "^%s\n", json_string(landing, "head"));
    struct git_call list = {.args = STR_LIST("rev-list", "--reverse", "--topo-order", "--parents",
                                             "--ignore-missing", "--stdin"),
                            .input = &range};
    return git_records(lane->repo, &list, '\n', lines, err);
}

char *land_sign(const struct lane *lane, const char *head, size_t *count, struct error *err)
{
    AUTO_STRV struct strv lines = {0};
    AUTO_STRV struct strv made_inside = {0};
    AUTO_STRV struct strv rewritten = {0}; /* old=new */
    list_launch_commits(lane, &made_inside);
    if (list_unlanded(lane, head, &lines, err) < 0)
        return NULL;
    STRV_EACH (line, &lines) {
        AUTO_STRV struct strv ids = {0};
        AUTO_STRV struct strv parent_args = {0};
        strv_split(&ids, line, " ");
        bool rewrite = strv_search(&made_inside, ids.items[0]);
        for (size_t i = 1; i < ids.len; i++) {
            const char *parent = env_get(strv_list(&rewritten), ids.items[i]);
            strv_extend(&parent_args, STR_LIST("-p", str_or(parent, ids.items[i])));
            rewrite = rewrite || parent;
        }
        if (!rewrite)
            continue;
        AUTO_FREE char *made = sign_one(lane->repo, ids.items[0], &parent_args, err);
        if (!made) {
            error_wrap(err, "cannot sign %.12s", ids.items[0]);
            error_fix(err, "nothing was changed; see that git commit -S works, then land again");
            return NULL;
        }
        strv_pushf(&rewritten, "%s=%s", ids.items[0], made);
    }
    *count = rewritten.len;
    return str_dup(str_or(env_get(strv_list(&rewritten), head), head));
}
