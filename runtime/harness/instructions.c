#include "harness/instructions.h"

#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/claude_sign_in.h"
#include "harness/internal.h"

enum {
    IMPORT_DEPTH_MAX = 5, /* claude's own limit */
    LOOKUPS_MAX = 1000,
    TEXT_MAX = 4 << 20,
};

struct gathering {
    const struct harness_request *request;
    struct reach project, person;
    bool imports;
    struct strv seen;
    struct buf text;
};

static void gathering_free(struct gathering *gathering)
{
    strv_free(&gathering->seen);
    buf_free(&gathering->text);
}

#define GATHERING(request, own, imports)                                                           \
    {                                                                                              \
        request, {(request)->origin}, {(request)->origin, own}, imports                            \
    }

/* The paths of `@path` words, outside code spans and fenced blocks. */
static void find_imports(const char *text, struct strv *names)
{
    for (const char *at = text; *at;) {
        size_t run = *at == '`' || *at == '~' ? strspn(at, (char[]){*at, '\0'}) : 0;
        if (run >= 3 || (run && *at == '`')) {
            AUTO_FREE char *mark = str_ndup(at, run);
            const char *close = strstr(at + run, mark);
            bool closes = close && (run >= 3 || !memchr(at, '\n', (size_t)(close - at)));
            at = (closes ? close : at) + run;
        } else if (*at == '@' && (at == text || strchr(" \t\r\n", at[-1]))) {
            AUTO_BUF struct buf name = {0};
            for (at++; *at && !strchr(" \t\r\n#", *at); at++)
                buf_addc(&name, str_starts(at, "\\ ") ? *++at : *at);
            if (name.len)
                strv_add(names, name.data);
        } else {
            at++;
        }
    }
}

/* What `name` in the file `from` means. A path that leaves the base commit becomes absolute. */
static char *import_path(const struct gathering *gathering, const char *from, const char *name)
{
    const char *checkout = gathering->project.origin->repo->checkout;
    AUTO_FREE char *whole = from[0] == '/' ? path_resolve(from) : path_join(checkout, from);
    AUTO_FREE char *folder = path_parent(whole);
    AUTO_FREE char *joined = str_starts(name, "~/")
                                 ? path_join(gathering->request->home, name + strlen("~/"))
                                 : path_join(folder, name);
    AUTO_FREE char *clean = path_clean(joined);
    const char *inside = from[0] == '/' ? NULL : str_after(str_after(clean, checkout), "/");
    return str_dup(str_or(inside, clean));
}

/* Whatever lies in the checkout may have come with a clone, whoever named it. */
static const struct reach *reach_of(const struct gathering *gathering, const char *path)
{
    AUTO_FREE char *real = path[0] == '/' ? path_resolve(path) : NULL;
    bool project = !real || path_within(real, gathering->project.origin->repo->checkout);
    return project ? &gathering->project : &gathering->person;
}

static int add_file(struct gathering *gathering, const struct reach *reach, const char *path,
                    int depth, struct error *err);

static int add_text(struct gathering *gathering, const char *path, const struct buf *bytes,
                    int depth, struct error *err)
{
    AUTO_BUF struct buf text = {0};
    AUTO_STRV struct strv names = {0};
    const struct reach *reach = reach_of(gathering, path);
    buf_add(&text, buf_text(bytes), bytes->len);
    text_decode(&text, NULL);
    AUTO_FREE char *valid = text_clip(buf_text(&text), TEXT_MAX);
    buf_addf(&gathering->text, "Contents of %s (%s instructions%s):\n\n%s\n\n", path,
             reach->own ? "the user's own" : "the project's",
             str_starts(valid, "---") && strstr(valid, "\npaths:")
                 ? ", for the files that match its paths only"
                 : "",
             valid);
    if (gathering->text.len > TEXT_MAX) {
        error_set(err, "the agent's instructions pass 4 MiB at %s", path);
        return error_fix(err, "import less: no model would read them all");
    }
    if (gathering->imports && depth < IMPORT_DEPTH_MAX)
        find_imports(valid, &names);
    STRV_EACH (name, &names) {
        AUTO_FREE char *imported = import_path(gathering, path, name);
        if (add_file(gathering, reach, imported, depth + 1, err) < 0)
            return -1;
    }
    return 0;
}

/* Returns 1 where there is such a file. */
static int add_file(struct gathering *gathering, const struct reach *reach, const char *path,
                    int depth, struct error *err)
{
    AUTO_ENTRY struct origin_entry entry = {0};
    if (strv_has(&gathering->seen, path) || (depth && gathering->seen.len > LOOKUPS_MAX))
        return 0;
    strv_push(&gathering->seen, path);
    if (origin_read(reach, path, &entry, err) < 0)
        return -1;
    if (entry.kind != ORIGIN_FILE)
        return 0;
    return add_text(gathering, path, &entry.bytes, depth, err) < 0 ? -1 : 1;
}

/* `name` in the base commit; where that lacks it, in the checkout, which may ignore it. */
static char *project_path(const struct reach *project, const char *name, struct error *err)
{
    AUTO_ENTRY struct origin_entry entry = {0};
    AUTO_FREE char *own = path_join(project->origin->repo->checkout, name);
    if (path_exists(own) && origin_read(project, name, &entry, err) < 0)
        return NULL;
    return path_exists(own) && entry.kind == ORIGIN_MISSING ? STEAL(own) : str_dup(name);
}

static int add_project_file(struct gathering *gathering, const char *name, struct error *err)
{
    AUTO_FREE char *path = project_path(&gathering->project, name, err);
    return path ? add_file(gathering, &gathering->project, path, 0, err) : -1;
}

static int add_rule(const char *path, const char *relative, const struct buf *bytes, void *context,
                    struct error *err)
{
    struct gathering *gathering = context;
    if (!str_ends(relative, ".md") || strv_has(&gathering->seen, path))
        return 0;
    strv_push(&gathering->seen, path);
    return add_text(gathering, path, bytes, 0, err);
}

/* The person's own, then those of the folders between their home and the checkout. */
static int add_personal(struct gathering *gathering, struct error *err)
{
    const struct reach *person = &gathering->person;
    const char *checkout = person->origin->repo->checkout;
    AUTO_FREE char *file = path_join(person->own, "CLAUDE.md");
    AUTO_FREE char *rules = path_join(person->own, "rules");
    if (add_file(gathering, person, file, 0, err) < 0 ||
        origin_walk(person, rules, add_rule, gathering, err) < 0)
        return -1;
    for (const char *slash = checkout; (slash = strchr(slash + 1, '/'));) {
        AUTO_FREE char *above = str_format("%.*s/CLAUDE.md", (int)(slash - checkout), checkout);
        if (path_within(above, gathering->request->home) &&
            add_file(gathering, person, above, 0, err) < 0)
            return -1;
    }
    return 0;
}

static int write_text(const struct gathering *gathering, const char *name, char **path,
                      struct error *err)
{
    if (!gathering->text.len)
        return 0;
    *path = path_join(gathering->request->sealed_dir, name);
    return file_write_text(*path, gathering->text.data, err);
}

/* claude reads a folder's own instructions only once it works there. */
static int add_folders(struct gathering *gathering, struct error *err)
{
    AUTO_STRV struct strv files = {0};
    if (origin_find_below(gathering->project.origin, "CLAUDE.md", &files, err) < 0)
        return -1;
    for (size_t i = 0; i < files.len && i < LOOKUPS_MAX; i++) {
        if (strv_has(&gathering->seen, files.items[i]))
            continue;
        AUTO(gathering_free)
        struct gathering one = GATHERING(gathering->request, gathering->person.own, true);
        AUTO_FREE char *name = str_format("instructions-%zu.md", i + 1);
        AUTO_FREE char *folder = path_parent(files.items[i]);
        AUTO_FREE char *shown = text_escape(folder);
        AUTO_FREE char *path = NULL;
        if (add_file(&one, &one.project, files.items[i], 0, err) < 0 ||
            write_text(&one, name, &path, err) < 0)
            return -1;
        if (path)
            buf_addf(&gathering->text, "Before you work in %s/, read its instructions: %s\n", shown,
                     path);
    }
    return 0;
}

int instructions_for_claude(const struct harness_request *request, char **path, struct error *err)
{
    if (!request->origin)
        return 0;
    AUTO_FREE char *own = claude_folder(request->home);
    AUTO(gathering_free) struct gathering all = GATHERING(request, own, true);
    if (add_personal(&all, err) < 0)
        return -1;
    size_t before = all.text.len;
    if (add_project_file(&all, "CLAUDE.md", err) < 0 ||
        add_project_file(&all, ".claude/CLAUDE.md", err) < 0 ||
        (all.text.len == before && add_project_file(&all, "AGENTS.md", err) < 0))
        return -1;
    AUTO_FREE char *rules = project_path(&all.project, ".claude/rules", err);
    if (!rules || origin_walk(&all.project, rules, add_rule, &all, err) < 0 ||
        add_project_file(&all, "CLAUDE.local.md", err) < 0 || add_folders(&all, err) < 0)
        return -1;
    return write_text(&all, "instructions.md", path, err);
}

int instructions_for_opencode(const struct harness_request *request, char **path, struct error *err)
{
    if (!request->origin)
        return 0;
    AUTO_FREE char *own = claude_folder(request->home);
    AUTO_FREE char *claudes = path_join(own, "CLAUDE.md");
    AUTO_FREE char *config_home = settings_folder(request->home, "XDG_CONFIG_HOME", ".config");
    AUTO_FREE char *its_own = path_join(config_home, "opencode/AGENTS.md");
    AUTO(gathering_free) struct gathering all = GATHERING(request, own, false);
    /* It reads its own by itself, and would fall back on claude's, which the fence hides. */
    if (!path_exists(its_own) && add_file(&all, &all.person, claudes, 0, err) < 0)
        return -1;
    int found = add_project_file(&all, "AGENTS.md", err);
    if (found < 0 || (!found && add_project_file(&all, "CLAUDE.md", err) < 0))
        return -1;
    return write_text(&all, "instructions.md", path, err);
}

static int copy_file(const char *path, const char *relative, const struct buf *bytes, void *context,
                     struct error *err)
{
    (void)path;
    AUTO_FREE char *to = path_join(context, relative);
    mode_t mode = str_starts(bytes->data, "#!") ? 0700 : 0600;
    if (dir_make_parent(to, 0700, err) < 0)
        return -1;
    return file_write(to, buf_text(bytes), bytes->len, mode, err);
}

/* A plugin of these two folders alone can bring no hook and no server. */
int instructions_copy_skills(const struct harness_request *request, struct strv *plugins,
                             struct error *err)
{
    AUTO_FREE char *own = claude_folder(request->home);
    const struct reach reaches[] = {{request->origin}, {request->origin, own}};
    for (size_t i = 0; request->origin && i < COUNT(reaches); i++) {
        AUTO_FREE char *plugin =
            path_join(request->sealed_dir, reaches[i].own ? "plugins/user" : "plugins/project");
        for (const char *const *kind = STR_LIST("skills", "commands"); *kind; kind++) {
            AUTO_FREE char *name = path_join(str_or(reaches[i].own, ".claude"), *kind);
            AUTO_FREE char *from =
                reaches[i].own ? str_dup(name) : project_path(&reaches[i], name, err);
            AUTO_FREE char *to = path_join(plugin, *kind);
            if (!from || origin_walk(&reaches[i], from, copy_file, to, err) < 0)
                return -1;
        }
        if (path_is_dir(plugin))
            strv_push(plugins, plugin);
    }
    return 0;
}
