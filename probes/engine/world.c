#include "engine/world.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/signals.h"
#include "base/text.h"
#include "engine/children.h"

enum {
    FILE_MAX = 1 << 20,
    OUTPUT_MAX = 64 << 20,
    ATTEND_MS = 15,
    IDLE_MS = 50,
};

void text_swap(struct buf *text, const char *from, const char *to)
{
    const char *rest = buf_text(text);
    if (!*from || !strstr(rest, from))
        return;
    struct buf swapped = {0};
    for (const char *hit; (hit = strstr(rest, from)); rest = hit + strlen(from)) {
        buf_add(&swapped, rest, (size_t)(hit - rest));
        buf_adds(&swapped, to);
    }
    buf_add(&swapped, rest, text->len - (size_t)(rest - text->data));
    buf_free(text);
    *text = swapped;
}

void world_name(struct world *world, const struct lab *lab, const char *name)
{
    *world = (struct world){.lab = lab, .root = path_join(lab->root, name)};
    const char *root = world->root;
    struct strv *vars = &world->vars;
    /* People's --wrap lines know this folder by name. */
    world->notes = path_join(root, "stage");
    strv_extend(vars, strv_list(&lab->vars));
    strv_pushf(vars, "WORLD=%s", root);
    strv_pushf(vars, "NOTES=%s", world->notes);
    strv_pushf(vars, "HOME=%s/home", root);
    strv_pushf(vars, "CHECKOUT=%s/home/project", root);
    strv_pushf(vars, "GITDIR=%s/home/project/.git", root);
    strv_pushf(vars, "LANE_GITDIR=%s/home/project/.git/worktrees/probe-lane", root);
    strv_pushf(vars, "RUNS=%s/home/project/.abcd/.work.local/run", root);
    strv_pushf(vars, "LANES=%s/home/.abcd.noindex/worktrees/%s", root, lab->root_commit);
    strv_pushf(vars, "LANE=%s/probe-lane", world_var(world, "LANES"));
    strv_pushf(vars, "SYSTEM_TMP=%s/%s", lab->system_tmp, name);
}

const char *world_var(const struct world *world, const char *name)
{
    const char *value = env_get(strv_list(&world->vars), name);
    if (!value)
        BUG("a path starts with a variable that no world has");
    return value;
}

char *world_check_path(const char *path, bool names_file, struct error *err)
{
    static const struct lab any_lab = {.root = "/", .system_tmp = "", .root_commit = ""};
    struct world any;
    world_name(&any, &any_lab, "any");
    AUTO_STRV struct strv folders = any.vars, names = {0};
    free(any.root);
    free(any.notes);

    const char *rest = path + strcspn(path, "/");
    AUTO_FREE char *first = str_ndup(path, (size_t)(rest - path));
    AUTO_FREE char *shown = text_escape(path);
    if (str_eq(first, "."))
        str_take(&first, str_dup("$LANE"));
    else if (str_starts(first, "${") && str_ends(first, "}"))
        str_take(&first, str_format("$%.*s", (int)strlen(first) - 3, first + 2));
    strv_split(&names, rest, "/");
    if (!str_eq(first, "~") && !(first[0] == '$' && env_get(strv_list(&folders), first + 1)))
        error_set(err, "\"%s\" does not start in the scratch world", path);
    else if (strv_has(&names, "..") || !str_eq(shown, path))
        error_set(err, "\"%s\" holds \"..\" or a control character", path);
    else if (names_file && (!names.len || str_ends(path, "/") || str_ends(path, "/.")))
        error_set(err, "\"%s\" names a folder", path);
    else
        return str_format("%s%s", first, rest);
    error_fix(err, "name a file below ~/, $LANE/, $CHECKOUT/, $GITDIR/ or $WORLD/");
    return NULL;
}

char *world_expand(const struct world *world, const char *path)
{
    size_t first = strcspn(path, "/");
    AUTO_FREE char *name = path[0] == '$' ? str_ndup(path + 1, first - 1) : str_dup("HOME");
    return str_format("%s%s", world_var(world, name), path + first);
}

struct copy {
    const char *from;
    const char *to;
};

static int copy_entry(const struct dir_entry *entry, void *context, struct error *err)
{
    const struct copy *copy = context;
    AUTO_FREE char *path = path_join(copy->to, entry->relative);
    AUTO_BUF struct buf data = {0};
    struct stat info;
    if (entry->type == S_IFDIR)
        return mkdir(path, 0755) < 0 ? error_errno(err, "cannot create %s", path) : 0;
    if (lstat(entry->path, &info) < 0)
        return error_errno(err, "cannot read %s", entry->path);
    if (file_read(entry->path, FILE_MAX, &data, err) < 0)
        return -1;
    text_swap(&data, copy->from, copy->to);
    AUTO_CLOSE int fd = file_open(path, O_WRONLY | O_CREAT | O_EXCL, info.st_mode & 0777, err);
    if (fd >= 0 && fd_write_all(fd, buf_text(&data), data.len) < 0)
        return error_errno(err, "cannot write %s", path);
    return fd < 0 ? -1 : 0;
}

int world_make(struct world *world, struct error *err)
{
    AUTO_FREE char *template = path_join(world->lab->root, "template");
    struct copy copy = {.from = template, .to = world->root};
    if (dir_make(world->root, 0755, err) < 0)
        return -1;
    return dir_walk(template, copy_entry, &copy, err);
}

void world_remove(struct world *world)
{
    if (world->root && path_exists(world->root)) {
        children_end();
        dir_remove(world->root, NULL);
    }
    free(world->root);
    free(world->notes);
    strv_free(&world->vars);
    *world = (struct world){0};
}

int world_write(const struct world *world, const char *name, const char *text, struct error *err)
{
    AUTO_FREE char *path = path_join(world->notes, name);
    return file_write_text(path, text, err);
}

/* `attend` may run a script of its own, so the one that it interrupts is reaped by its pid. */
static int await(pid_t pid, const struct script *script, struct error *err)
{
    long long deadline = os_now_ms() + 1000LL * script->seconds;
    while (!proc_ended(pid)) {
        if (signals_stop())
            return error_set(err, "interrupted");
        if (os_now_ms() > deadline)
            return error_set(err, "it did not finish in %d s", script->seconds);
        if (script->attend) {
            int status;
            if (children_reap(pid, &status))
                return status;
            script->attend(script->context);
        }
        signals_wait(script->attend ? ATTEND_MS : IDLE_MS);
    }
    return proc_wait(pid);
}

int world_run(const struct world *world, const struct script *script, struct buf *output,
              struct error *err)
{
    static unsigned serial;
    AUTO_FREE char *log = str_format("%s/log.%u", world->notes, serial++);
    AUTO_FREE char *doubts = str_format("%s.doubts", log);
    AUTO_FREE char *functions = source_define(script->source, "script_body", script->text);
    AUTO_FREE char *text = str_format(". \"$KIT/outside.sh\"\n%sscript_body \"$@\"", functions);
    AUTO_STRV struct strv env = {0};
    strv_extend(&env, strv_list(&world->vars));
    env_merge(&env, script->vars);
    env_set(&env, "DOUBTS", doubts);
    AUTO_CLOSE int fd = file_open(log, O_RDWR | O_CREAT | O_EXCL | O_APPEND, 0600, err);
    AUTO_CLOSE int reader = fd < 0 ? -1 : file_open(log, O_RDONLY, 0, err);
    if (reader < 0)
        return -1;
    unlink(log);
    struct proc_spec spec = {
        .argv = STR_LIST("/bin/sh", "-ec", text, "sh", script->argument),
        .env = strv_list(&env),
        .dir = world->root,
        .in = PROC_NULL,
        .out = fd,
        .err = fd,
    };
    pid_t pid = proc_spawn(&spec, err);
    int status = pid < 0 ? -1 : await(pid, script, err);
    fd_read_all(reader, OUTPUT_MAX, output);
    AUTO_BUF struct buf doubt = {0};
    if (status < 0 || !path_exists(doubts))
        return status;
    if (file_read_untrusted(doubts, FILE_MAX, &doubt, err) < 0)
        return -1;
    return error_set(err, "it could not tell: %s", buf_text(&doubt));
}
