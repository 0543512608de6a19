#include "lane/sign.h"

#include <stdlib.h>
#include <string.h>

#include "git/git.h"

struct commit_text {
    struct buf raw;
    struct strv headers;
    struct buf message;
};

static void commit_text_free(struct commit_text *commit)
{
    buf_free(&commit->raw);
    strv_free(&commit->headers);
    buf_free(&commit->message);
}

static int commit_read(const struct repo *repo, const char *id, struct commit_text *commit,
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

static const char *header(const struct commit_text *commit, const char *name_and_space)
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

static bool same_work(const struct commit_text *a, const struct commit_text *b)
{
    return str_eq(header(a, "tree "), header(b, "tree ")) &&
           str_eq(header(a, "author "), header(b, "author ")) && a->message.len == b->message.len &&
           memcmp(a->message.data, b->message.data, a->message.len) == 0;
}

static char *sign_one(const struct repo *repo, const char *id, const struct strv *parent_args,
                      struct error *err)
{
    AUTO(commit_text_free) struct commit_text old = {0};
    AUTO(commit_text_free) struct commit_text new = {0};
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

/* Each line is a commit and its parents, with every parent before its children. */
static int list_range(const struct repo *repo, const char *head, const struct strv *fixed,
                      struct strv *lines, struct error *err)
{
    AUTO_BUF struct buf range = {0};
    buf_addf(&range, "%s\n", head);
    STRV_EACH (id, fixed)
        buf_addf(&range, "^%s\n", id);
    struct git_call list = {.args = STR_LIST("rev-list", "--reverse", "--topo-order", "--parents",
                                             "--ignore-missing", "--stdin"),
                            .input = &range};
    return git_records(repo, &list, '\n', lines, err);
}

char *sign_commits(const struct repo *repo, const char *head, const struct strv *fixed,
                   const struct strv *made_inside, size_t *count, struct error *err)
{
    AUTO_STRV struct strv lines = {0};
    AUTO_STRV struct strv rewritten = {0}; /* old=new */
    if (list_range(repo, head, fixed, &lines, err) < 0)
        return NULL;
    STRV_EACH (line, &lines) {
        AUTO_STRV struct strv ids = {0};
        AUTO_STRV struct strv parent_args = {0};
        strv_split(&ids, line, " ");
        bool rewrite = strv_search(made_inside, ids.items[0]);
        for (size_t i = 1; i < ids.len; i++) {
            const char *parent = env_get(strv_list(&rewritten), ids.items[i]);
            strv_extend(&parent_args, STR_LIST("-p", str_or(parent, ids.items[i])));
            rewrite = rewrite || parent;
        }
        if (!rewrite)
            continue;
        AUTO_FREE char *made = sign_one(repo, ids.items[0], &parent_args, err);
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
