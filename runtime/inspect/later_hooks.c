#include "inspect/later_hooks.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"

enum {
    SCRIPT_MAX = 256 << 10 /* a larger hook is a compiled program */
};

static const char *const command_keys[] = {
    "hook.*.command",  "filter.*.clean", "filter.*.smudge", "filter.*.process", "diff.*.command",
    "diff.*.textconv", "diff.external",  "merge.*.driver",  "core.fsmonitor",
};
static const char *const script_endings[] = {".sh", ".bash", ".py",  ".rb",
                                             ".pl", ".js",   ".mjs", ".cjs"};

/* Both as it is written and where it leads: a commit can change either. */
static void add_place(const struct repo *repo, const char *dir, const char *name,
                      struct strv *paths)
{
    AUTO_FREE char *joined = path_join(dir, name);
    AUTO_FREE char *written = path_clean(joined);
    AUTO_FREE char *real = path_resolve(joined);
    const char *const places[] = {written, real};
    for (size_t i = 0; i < COUNT(places); i++)
        if (path_within(places[i], repo->checkout) && !str_eq(places[i], repo->checkout))
            strv_add(paths, places[i] + strlen(repo->checkout) + 1);
}

/* husky's _ folder only calls the scripts beside it. */
static char *without_husky(const char *folder)
{
    return str_ends(folder, "/_") ? path_parent(folder) : str_dup(folder);
}

void hooks_folder(const struct repo *repo, struct strv *paths)
{
    AUTO_FREE char *real = repo_config_path(repo, "core.hookspath");
    if (!real)
        return;
    AUTO_FREE char *folder = without_husky(real);
    AUTO_FREE char *written = without_husky(repo_config(repo, "core.hookspath"));
    add_place(repo, repo->checkout, folder, paths);
    add_place(repo, repo->checkout, written, paths);
}

static bool is_script(const char *path)
{
    AUTO_FREE char *real = path_resolve(path);
    bool named_so = false;
    for (size_t i = 0; i < COUNT(script_endings); i++)
        named_so |= str_ends(path, script_endings[i]);
    return real && path_is_file(real) && (named_so || access(real, X_OK) == 0);
}

/* Hooks run in the root, and mostly write it as nothing, `$(…)/` or `$VARIABLE/`. */
static void add_named_scripts(const struct repo *repo, const char *text, struct strv *paths)
{
    AUTO_STRV struct strv words = {0};
    strv_split(&words, text, " \t\r\n\"'`;&|()<>=");
    STRV_EACH (word, &words) {
        const char *below = strchr("$/", *word) ? strchr(word, '/') : NULL;
        const char *const readings[] = {word, below ? below + 1 : word};
        for (size_t i = 0; i < COUNT(readings); i++) {
            AUTO_FREE char *path = path_join(repo->checkout, readings[i]);
            if (is_script(path))
                add_place(repo, repo->checkout, path, paths);
        }
    }
}

static int add_hooks(const struct repo *repo, const char *folder, struct strv *paths,
                     struct error *err)
{
    AUTO_STRV struct strv names = {0};
    if (!path_is_dir(folder))
        return 0;
    if (dir_list(folder, &names, err) < 0)
        return -1;
    add_place(repo, folder, ".", paths);
    STRV_EACH (name, &names) {
        if (strchr(name, '.')) /* no hook's name has one, and each sample's does */
            continue;
        AUTO_FREE char *hook = path_join(folder, name);
        AUTO_FREE char *real = path_resolve(hook);
        AUTO_BUF struct buf text = {0};
        char target[PATH_MAX] = "";
        if (readlink(hook, target, sizeof target - 1) > 0)
            add_place(repo, folder, target, paths);
        if (real && file_read_untrusted(real, SCRIPT_MAX, &text, NULL) == 0)
            add_named_scripts(repo, buf_text(&text), paths);
    }
    return 0;
}

int hooks_scripts(const struct repo *repo, struct strv *paths, struct error *err)
{
    STRV_EACH (setting, &repo->config) {
        AUTO_FREE char *key = str_ndup(setting, strcspn(setting, "\n"));
        const char *value = str_after(setting + strlen(key), "\n");
        for (size_t i = 0; value && i < COUNT(command_keys); i++)
            if (fnmatch(command_keys[i], key, 0) == 0)
                add_named_scripts(repo, value, paths);
        if (value && fnmatch("include*.path", key, 0) == 0)
            add_place(repo, repo->git_dir, value, paths);
    }
    AUTO_FREE char *chosen = repo_config_path(repo, "core.hookspath");
    AUTO_FREE char *usual = path_join(repo->git_dir, "hooks");
    AUTO_FREE char *folder = chosen ? without_husky(chosen) : path_resolve(usual);
    return folder ? add_hooks(repo, folder, paths, err) : 0;
}
