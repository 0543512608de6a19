#include "guard/checkout.h"

#include <git2.h>
#include <stdlib.h>
#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"

static char *find_git_dir(const char *tree)
{
    AUTO_FREE char *entry = path_join(tree, ".git");
    AUTO_FREE char *real = path_resolve(entry);
    return path_is_dir(real) ? STEAL(real) : file_read_pointer(tree, ".git", "gitdir: ");
}

static void add_other(struct checkout *checkout, const char *git_entry)
{
    AUTO_FREE char *tree = str_ends(git_entry, "/.git") ? path_parent(git_entry) : NULL;
    if (tree && !str_eq(tree, checkout->tree))
        strv_add(&checkout->others, tree);
}

static void find_others(struct checkout *checkout)
{
    add_other(checkout, checkout->common_dir);
    AUTO_FREE char *folder = path_join(checkout->common_dir, "worktrees");
    AUTO_STRV struct strv names = {0};
    dir_list(folder, &names, NULL);
    STRV_EACH (name, &names) {
        AUTO_FREE char *git_dir = path_join(folder, name);
        AUTO_FREE char *entry = file_read_pointer(git_dir, "gitdir", "");
        add_other(checkout, entry);
    }
}

static void find_hooks(struct checkout *checkout, const char *dir, const char *name)
{
    AUTO_FREE char *given = path_join(dir, name);
    AUTO_FREE char *path = path_resolve(given);
    git_config *config = NULL;
    git_buf value = {0};
    if (path_is_file(path) && git_config_open_ondisk(&config, path) == 0 &&
        git_config_get_path(&value, config, "core.hookspath") == 0 && value.size) {
        /* A relative one counts from each working tree. */
        for (size_t i = 0; i <= checkout->others.len; i++) {
            AUTO_FREE char *hooks =
                path_join(i ? checkout->others.items[i - 1] : checkout->tree, value.ptr);
            strv_take(&checkout->hooks, path_resolve(hooks));
        }
    }
    git_buf_dispose(&value);
    git_config_free(config);
}

void checkout_find(const char *dir, const char *home, struct checkout *checkout)
{
    *checkout = (struct checkout){.tree = str_dup(dir)};
    while (!(checkout->git_dir = find_git_dir(checkout->tree)) && !str_eq(checkout->tree, "/"))
        str_take(&checkout->tree, path_parent(checkout->tree));
    if (!checkout->git_dir) {
        str_take(&checkout->tree, str_dup(dir));
        return;
    }
    checkout->common_dir = file_read_pointer(checkout->git_dir, "commondir", "");
    if (!checkout->common_dir)
        checkout->common_dir = str_dup(checkout->git_dir);
    find_others(checkout);

    git_libgit2_init();
    AUTO_FREE char *xdg = path_join(home, str_or(getenv("XDG_CONFIG_HOME"), ".config"));
    find_hooks(checkout, "/etc", "gitconfig");
    find_hooks(checkout, xdg, "git/config");
    find_hooks(checkout, home, str_or(getenv("GIT_CONFIG_GLOBAL"), ".gitconfig"));
    find_hooks(checkout, checkout->common_dir, "config");
    find_hooks(checkout, checkout->git_dir, "config.worktree");
}

void checkout_free(struct checkout *checkout)
{
    if (checkout->git_dir)
        git_libgit2_shutdown();
    free(checkout->tree);
    free(checkout->git_dir);
    free(checkout->common_dir);
    strv_free(&checkout->others);
    strv_free(&checkout->hooks);
}

/*
 * A full id needs the objects alone, so the repository's extensions and its way of storing refs do
 * not matter. Any other name needs the repository itself.
 */
static int open_repository(const struct checkout *checkout, const char *commit,
                           git_repository **repository)
{
    if (strlen(commit) != 40 || commit[strspn(commit, "0123456789abcdef")]) {
        git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, (const char *[]){"worktreeconfig"}, (size_t)1);
        return git_repository_open_ext(repository, checkout->git_dir, GIT_REPOSITORY_OPEN_NO_SEARCH,
                                       NULL);
    }
    AUTO_FREE char *objects = path_join(checkout->common_dir, "objects");
    git_odb *odb = NULL;
    int result = git_odb_open(&odb, objects);
    if (result == 0)
        result = git_repository_wrap_odb(repository, odb);
    git_odb_free(odb);
    return result;
}

static int read_entry(git_repository *repository, const git_tree *tree, const char *path,
                      size_t max, struct buf *out)
{
    git_tree_entry *entry = NULL;
    git_blob *blob = NULL;
    int result = git_tree_entry_bypath(&entry, tree, path);
    if (result < 0)
        return result == GIT_ENOTFOUND ? 0 : -1;
    result = git_blob_lookup(&blob, repository, git_tree_entry_id(entry)) < 0 ? -1 : 1;
    if (result > 0) {
        size_t size = (size_t)git_blob_rawsize(blob);
        buf_add(out, git_blob_rawcontent(blob), size < max ? size : max);
    }
    git_blob_free(blob);
    git_tree_entry_free(entry);
    return result;
}

int checkout_read(const struct checkout *checkout, const char *commit, const char *path, size_t max,
                  struct buf *out, struct error *err)
{
    if (!checkout->git_dir)
        return error_set(err, "%s is not in a git repository", checkout->tree);
    git_repository *repository = NULL;
    git_object *named = NULL, *tree = NULL;
    int result = -1;
    if (open_repository(checkout, commit, &repository) == 0 &&
        git_revparse_single(&named, repository, commit) == 0 &&
        git_object_peel(&tree, named, GIT_OBJECT_TREE) == 0)
        result = read_entry(repository, (const git_tree *)tree, path, max, out);
    if (result < 0) {
        const git_error *cause = git_error_last();
        error_set(err, "cannot read the commit %s: %s", commit,
                  cause ? cause->message : "no cause");
    }
    git_object_free(tree);
    git_object_free(named);
    git_repository_free(repository);
    return result;
}
