#include "lane/sign.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/os.h"
#include "git/git.h"

enum {
    PROGRESS_MS = 2000
};

struct commit_text {
    char *id;
    struct strv headers;
    struct buf message;
    bool rewrite;
    char *signed_id;
};

typedef LIST(struct commit_text) commit_texts;

static void commit_texts_free(commit_texts *commits)
{
    LIST_EACH (commit, *commits) {
        free(commit->id);
        strv_free(&commit->headers);
        buf_free(&commit->message);
        free(commit->signed_id);
    }
    free(commits->items);
}

/* `ids` has one a line. git answers "<id> commit <size>\n<text>\n" for each. */
static int read_commits(const struct repo *repo, const struct buf *ids, commit_texts *commits,
                        struct error *err)
{
    AUTO_BUF struct buf out = {0};
    struct git_call read = {.args = STR_LIST("cat-file", "--batch", "--buffer"), .input = ids};
    if (git_call(repo, &read, &out, err) < 0)
        return -1;
    for (char *at = out.data, *end = out.data + out.len; at < end;) {
        const char *size_text = str_after(at + strnlen(at, GIT_ID_LEN), " commit ");
        char *text = NULL;
        size_t size = size_text ? strtoul(size_text, &text, 10) : 0;
        if (!text || size >= (size_t)(end - ++text))
            return error_set(err, "cannot read the commit %.12s", at);
        const char *gap = memmem(text, size, "\n\n", 2);
        size_t header_len = gap ? (size_t)(gap - text) + 2 : size;
        AUTO_FREE char *headers = str_ndup(text, header_len);
        struct commit_text *commit = LIST_ADD(*commits);
        commit->id = str_ndup(at, GIT_ID_LEN);
        strv_split(&commit->headers, headers, "\n");
        buf_add(&commit->message, text + header_len, size - header_len);
        at = text + size + 1;
    }
    return 0;
}

static const char *header(const struct commit_text *commit, const char *name_and_space)
{
    STRV_EACH (line, &commit->headers)
        if (str_starts(line, name_and_space))
            return str_after(line, name_and_space);
    return "";
}

/* Parents are the headers right after the tree, and mostly stand right before their child. */
static const char *parent_of(const struct commit_text *commit, size_t number)
{
    return number < commit->headers.len ? str_after(commit->headers.items[number], "parent ")
                                        : NULL;
}

static const struct commit_text *find_before(const commit_texts *commits,
                                             const struct commit_text *child, const char *id)
{
    for (size_t i = (size_t)(child - commits->items); i-- > 0;)
        if (str_eq(commits->items[i].id, id))
            return &commits->items[i];
    return NULL;
}

static size_t choose(const struct signing *signing, commit_texts *commits)
{
    size_t count = 0;
    LIST_EACH (commit, *commits) {
        commit->rewrite =
            strv_search(signing->made, commit->id) ||
            (strv_search(signing->unowned, commit->id) && !*header(commit, "gpgsig "));
        for (size_t i = 1; !commit->rewrite && parent_of(commit, i); i++) {
            const struct commit_text *parent = find_before(commits, commit, parent_of(commit, i));
            commit->rewrite = parent && parent->rewrite;
        }
        count += commit->rewrite;
    }
    return count;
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

static int sign_one(const struct repo *repo, const commit_texts *commits,
                    struct commit_text *commit, struct error *err)
{
    AUTO_STRV struct strv args = {0};
    AUTO_STRV struct strv env = {0};
    set_author(header(commit, "author "), &env);
    strv_push(&args, "-c");
    strv_pushf(&args, "i18n.commitEncoding=%s", str_or(header(commit, "encoding "), "UTF-8"));
    strv_extend(&args, STR_LIST("commit-tree", "-S", header(commit, "tree ")));
    for (size_t i = 1; parent_of(commit, i); i++) {
        const struct commit_text *parent = find_before(commits, commit, parent_of(commit, i));
        const char *id = parent && parent->rewrite ? parent->signed_id : parent_of(commit, i);
        strv_extend(&args, STR_LIST("-p", id));
    }
    struct git_call create = {.args = strv_list(&args),
                              .env = strv_list(&env),
                              .input = &commit->message,
                              .mode = GIT_PERSONAL};
    if ((commit->signed_id = git_line(repo, &create, err)))
        return 0;
    error_wrap(err, "cannot sign %.12s", commit->id);
    return error_fix(err, "nothing was changed; see that git commit -S works, then land again");
}

static bool same_work(const struct commit_text *a, const struct commit_text *b)
{
    return str_eq(header(a, "tree "), header(b, "tree ")) &&
           str_eq(header(a, "author "), header(b, "author ")) && a->message.len == b->message.len &&
           memcmp(a->message.data, b->message.data, a->message.len) == 0;
}

static int confirm(const struct repo *repo, const commit_texts *commits, struct error *err)
{
    AUTO_BUF struct buf ids = {0};
    AUTO(commit_texts_free) commit_texts results = {0};
    LIST_EACH (commit, *commits)
        buf_addf(&ids, "%s\n", str_or(commit->signed_id, commit->id));
    if (read_commits(repo, &ids, &results, err) < 0)
        return -1;
    for (size_t i = 0; i < commits->len; i++) {
        const struct commit_text *old = &commits->items[i];
        if (old->rewrite && (i >= results.len || !same_work(old, &results.items[i]) ||
                             !*header(&results.items[i], "gpgsig "))) {
            error_set(err, "cannot sign %.12s: git would change its tree, author or message",
                      old->id);
            return error_fix(err, "nothing was changed; have that commit amended, then land again");
        }
    }
    return 0;
}

char *sign_commits(const struct repo *repo, const struct signing *signing, size_t *count,
                   struct error *err)
{
    AUTO_BUF struct buf stops = {0};
    AUTO_BUF struct buf ids = {0};
    AUTO(commit_texts_free) commit_texts commits = {0};
    git_range(&stops, strv_list(NULL), strv_list(signing->fixed));
    struct git_call list = {.args = STR_LIST("rev-list", "--reverse", "--topo-order", signing->head,
                                             "--ignore-missing", "--stdin", "--"),
                            .input = &stops};
    if (git_call(repo, &list, &ids, err) < 0 || read_commits(repo, &ids, &commits, err) < 0)
        return NULL;
    *count = choose(signing, &commits);
    size_t done = 0;
    long long said_at = os_now_ms();
    LIST_EACH (commit, commits) {
        if (!commit->rewrite)
            continue;
        if (sign_one(repo, &commits, commit, err) < 0)
            return NULL;
        if (++done < *count && os_now_ms() - said_at >= PROGRESS_MS) {
            signing->say("signing: %zu of %zu commits", done, *count);
            said_at = os_now_ms();
        }
    }
    if (confirm(repo, &commits, err) < 0)
        return NULL;
    const struct commit_text *last = LIST_LAST(commits);
    return str_dup(last && last->rewrite ? last->signed_id : signing->head);
}
