#include "git/refs.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "git/git.h"

enum {
    LOOSE_MAX = 1024,
    PACKED_MAX = 256 << 20,
    REF_DEPTH_MAX = 32,
};

bool refs_component_ok(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at <= ' ' || strchr("\x7f~^:?*[\\/", *at))
            return false;
    return *name && name[0] != '.' && !strstr(name, "..") && !strstr(name, "@{") &&
           !str_ends(name, ".lock") && !str_ends(name, ".");
}

char *refs_read_file(const char *path)
{
    AUTO_BUF struct buf text = {0};
    if (file_read_untrusted(path, LOOSE_MAX, &text, NULL) < 0)
        return path_exists(path) && !path_is_dir(path) ? str_dup(REF_GARBAGE) : NULL;
    buf_truncate(&text, text.len - str_ends(text.data, "\n"));
    bool symbolic = str_starts(text.data, "ref: ") && !strchr(text.data, '\n');
    bool whole = strlen(text.data) == text.len;
    return str_dup(whole && (symbolic || git_is_id(text.data)) ? text.data : REF_GARBAGE);
}

struct loose {
    const char *folder;
    struct strv *refs;
};

static int read_loose(const struct dir_entry *entry, void *context, struct error *err)
{
    const struct loose *loose = context;
    (void)err;
    if (!refs_component_ok(entry->name) || entry->depth > REF_DEPTH_MAX)
        return DIR_SKIP;
    if (entry->type == S_IFDIR)
        return faccessat(entry->parent, entry->name, R_OK | X_OK, 0) == 0 ? 0 : DIR_SKIP;
    AUTO_FREE char *value = refs_read_file(entry->path);
    if (value)
        strv_pushf(loose->refs, "%s/%s %s", loose->folder, entry->relative, value);
    return 0;
}

int refs_read_packed(const char *git_dir, const char *folder, struct strv *refs, struct error *err)
{
    AUTO_FREE char *path = path_join(git_dir, "packed-refs");
    AUTO_BUF struct buf text = {0};
    if (path_exists(path) && file_read_untrusted(path, PACKED_MAX, &text, err) < 0)
        return -1;
    for (char *line = text.data, *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (end - line <= GIT_ID_LEN + 1 || !path_within(line + GIT_ID_LEN + 1, folder))
            continue;
        /* "<id> <name>" becomes "<name> <id>", without a format call for each of very many. */
        size_t name_len = (size_t)(end - line) - GIT_ID_LEN - 1;
        char *entry = memcpy(mem_alloc(name_len + GIT_ID_LEN + 2), line + GIT_ID_LEN + 1, name_len);
        entry[name_len] = ' ';
        memcpy(entry + name_len + 1, line, GIT_ID_LEN);
        strv_take(refs, entry);
    }
    return 0;
}

/* A space sorts before all that a name may hold, so entries sort as their names do. */
static int compare_names(const char *a, const char *b)
{
    while (*a && *a != ' ' && *a == *b)
        a++, b++;
    return (*a == ' ' ? 0 : (unsigned char)*a) - (*b == ' ' ? 0 : (unsigned char)*b);
}

static int compare_with_entry(const void *name, const void *entry)
{
    return compare_names(name, *(const char *const *)entry);
}

const char *refs_find(const struct strv *refs, const char *name)
{
    char *const *found =
        refs->len ? bsearch(name, refs->items, refs->len, sizeof(char *), compare_with_entry)
                  : NULL;
    return found ? strchr(*found, ' ') + 1 : NULL;
}

char *refs_name(const char *entry)
{
    return str_ndup(entry, strcspn(entry, " "));
}

int refs_read(const struct repo *repo, const char *git_dir, const char *folder, struct strv *refs,
              struct error *err)
{
    if (repo->reftable && str_eq(git_dir, repo->git_dir)) {
        struct git_call list = {
            .args = STR_LIST("for-each-ref", "--format=%(refname) %(objectname)", folder)};
        return git_records(repo, &list, '\n', refs, err);
    }
    /* Loose first: a ref that is being packed is then seen in one place or the other. */
    AUTO_FREE char *root = path_join(git_dir, folder);
    AUTO_FREE char *value = refs_read_file(root);
    AUTO_STRV struct strv found = {0};
    AUTO_STRV struct strv packed = {0};
    struct loose loose = {.folder = folder, .refs = &found};
    if (value)
        strv_pushf(&found, "%s %s", folder, value);
    if (dir_walk(root, read_loose, &loose, err) < 0 && path_is_dir(root))
        return -1;
    if (err)
        error_clear(err);
    strv_sort(&found);
    if (refs_read_packed(git_dir, folder, &packed, err) < 0)
        return -1;
    strv_sort(&packed);
    for (size_t i = 0, k = 0; i < found.len || k < packed.len;) {
        int order = i == found.len    ? 1
                    : k == packed.len ? -1
                                      : compare_names(found.items[i], packed.items[k]);
        strv_take(refs, order <= 0 ? STEAL(found.items[i]) : STEAL(packed.items[k]));
        i += order <= 0;
        k += order >= 0;
    }
    return 0;
}

char *refs_get(const struct repo *repo, const char *git_dir, const char *name)
{
    AUTO_FREE char *path = path_join(git_dir, name);
    char *loose = repo->reftable && str_eq(git_dir, repo->git_dir) ? NULL : refs_read_file(path);
    AUTO_STRV struct strv refs = {0};
    if (loose || refs_read(repo, git_dir, name, &refs, NULL) < 0)
        return loose;
    return str_dup(refs_find(&refs, name));
}

void refs_diff(const struct strv *before, const struct strv *after, struct strv *names)
{
    const char *const *old = strv_list(before);
    const char *const *new = strv_list(after);
    while (*old || *new) {
        int order = !*old ? 1 : !*new ? -1 : compare_names(*old, *new);
        if (order != 0 || !str_eq(*old, *new))
            strv_take(names, refs_name(order <= 0 ? *old : *new));
        old += order <= 0;
        new += order >= 0;
    }
}

int refs_update(const struct repo *repo, const char *name, const char *id, const char *old,
                struct error *err)
{
    return git_run(repo,
                   STR_LIST("-c", "core.filesRefLockTimeout=5000", "update-ref", "--no-deref", "-m",
                            "abcd-fence", name, id, old),
                   err);
}
