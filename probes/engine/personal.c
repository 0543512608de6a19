#include "engine/personal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/proc.h"
#include "engine/world.h"

#define MACHINE_LAYER ".abcd.noindex/config.json"

enum {
    CONFIG_MAX = 1 << 20,
    GIT_MS = 30000,
};

void personal_free(struct personal *personal)
{
    for (size_t i = 0; i < personal->count; i++)
        free(personal->choices[i].name);
    free(personal->choices);
    free(personal->file);
    free(personal->home);
    free(personal->checkout);
    json_release(&personal->document);
    *personal = (struct personal){0};
}

/* The main worktree, which git lists first, so that a lane has its project's settings. */
static char *find_checkout(const char *path)
{
    AUTO_STRV struct strv env = {0};
    AUTO_BUF struct buf out = {0};
    strv_extend(&env, env_own());
    env_set(&env, "PATH", path);
    struct proc_spec spec = {.argv = STR_LIST("git", "worktree", "list", "--porcelain"),
                             .env = strv_list(&env)};
    const char *first = proc_check(&spec, NULL, GIT_MS, &out, NULL) < 0
                            ? NULL
                            : str_after(buf_text(&out), "worktree ");
    AUTO_FREE char *named = first ? str_ndup(first, strcspn(first, "\n")) : NULL;
    return named ? path_resolve(named) : NULL;
}

static char *absolute(const struct personal *personal, const char *path)
{
    AUTO_FREE char *full =
        str_starts(path, "~/") ? str_format("%s%s", personal->home, path + 1) : str_dup(path);
    return str_starts(full, "/") ? path_clean(full) : NULL;
}

static bool is_checkout(const struct personal *personal, const char *path)
{
    AUTO_FREE char *full = absolute(personal, path);
    struct stat theirs, ours;
    return full && personal->checkout && stat(full, &theirs) == 0 &&
           stat(personal->checkout, &ours) == 0 && theirs.st_dev == ours.st_dev &&
           theirs.st_ino == ours.st_ino;
}

static int add_choices(struct personal *personal, const cJSON *object, const char *name,
                       bool of_project, struct error *err)
{
    if (object && !cJSON_IsObject(object))
        return error_set(err, "%s must be an object", name);
    const cJSON *value;
    /* `lanes` holds commands for their real project, which a world must not run. */
    cJSON_ArrayForEach (value, object)
        if (!str_eq(value->string, of_project ? "lanes" : "projects"))
            *APPEND(personal->choices, personal->count) = (struct choice){
                .name = str_format("%s.%s", name, value->string),
                .value = value,
                .of_project = of_project,
                .opens = !str_in(value->string, STR_LIST("hide", "reads", "backend", "git", "off")),
            };
    return 0;
}

static int read_choices(struct personal *personal, struct error *err)
{
    const cJSON *runner = json_get(personal->document, "runner");
    const cJSON *sandbox = json_get(runner, "sandbox");
    const cJSON *project, *projects = json_get(sandbox, "projects");
    if (!cJSON_IsObject(personal->document) || (runner && !cJSON_IsObject(runner)) ||
        (projects && !cJSON_IsObject(projects)))
        return error_set(err, "the file, runner and runner.sandbox.projects must be objects");
    if (add_choices(personal, sandbox, "runner.sandbox", false, err) < 0)
        return -1;
    cJSON_ArrayForEach (project, projects) {
        AUTO_FREE char *shown = path_abbreviate(project->string, personal->home);
        AUTO_FREE char *name = str_format("runner.sandbox.projects[\"%s\"]", shown);
        if (is_checkout(personal, project->string) &&
            add_choices(personal, project, name, true, err) < 0)
            return -1;
    }
    return 0;
}

/* The project's choices come last, and so have the last word. */
static int check_on(const struct personal *personal, struct error *err)
{
    const struct choice *last = NULL;
    for (size_t i = 0; i < personal->count; i++)
        if (str_eq(personal->choices[i].value->string, "off"))
            last = &personal->choices[i];
    if (!last || !cJSON_IsTrue(last->value))
        return 0;
    error_set(err, "your agents run without a fence: %s is true in %s", last->name, personal->file);
    return error_fix(err, "remove that key; --defaults probes the fence as it would be without "
                          "your settings");
}

int personal_read(struct personal *personal, const char *path, struct error *err)
{
    struct stat info;
    if (!(personal->home = path_home(err)))
        return error_fix(err, "set HOME, or give --defaults to leave your settings out");
    personal->file = path_join(personal->home, MACHINE_LAYER);
    if (lstat(personal->file, &info) < 0 && errno == ENOENT)
        return 0;
    if (!(personal->document = json_read(personal->file, CONFIG_MAX, err)))
        return -1;
    personal->checkout = find_checkout(path);
    if (read_choices(personal, err) < 0) {
        error_wrap(err, "%s", personal->file);
        return error_fix(err, "correct it, or give --defaults to leave your settings out");
    }
    return check_on(personal, err);
}

static char *move_within(const struct personal *personal, const char *full)
{
    /* A home that is itself a repository is still the home. */
    if (path_within(full, personal->checkout) && !path_within(personal->home, personal->checkout))
        return str_format("$CHECKOUT%s", full + strlen(personal->checkout));
    if (!path_within(full, personal->home))
        return NULL;
    const char *rest = full + strlen(personal->home);
    /* The world's own checkout has that name. */
    return str_format(path_within(rest, "/project") ? "~/yours%s" : "~%s", rest);
}

char *personal_move(const struct personal *personal, const char *path)
{
    AUTO_FREE char *full = absolute(personal, path);
    if (!full)
        return NULL;
    AUTO_FREE char *real = path_resolve(full);
    char *moved = move_within(personal, full);
    if (!moved)
        moved = move_within(personal, real);
    return moved ? moved : str_format("$WORLD/elsewhere/root%s", full);
}

bool personal_is_credential(const char *name)
{
    for (const char *const *part = STR_LIST("TOKEN", "KEY", "SECRET", "PASS", "CREDENTIAL"); *part;
         part++)
        if (strcasestr(name, *part))
            return true;
    return false;
}

/* `show` names a default hide, and those outside the home are the same in a world. */
static void move_list(const struct personal *personal, const struct world *world, cJSON *list)
{
    cJSON *item;
    cJSON_ArrayForEach (item, list) {
        AUTO_FREE char *moved =
            cJSON_IsString(item) ? personal_move(personal, item->valuestring) : NULL;
        if (!moved || (str_eq(list->string, "show") && str_starts(moved, "$WORLD")))
            continue;
        AUTO_FREE char *path = world_expand(world, moved);
        cJSON_SetValuestring(item, path);
    }
}

/* A world gets no real credential, and nothing that could lead a tool to a real path or host. */
static void keep_plain_values(cJSON *variables)
{
    for (cJSON *it = variables->child, *next; it; it = next) {
        next = it->next;
        if (cJSON_IsString(it) && (strpbrk(it->valuestring, "/:") || str_starts(it->string, "GO") ||
                                   personal_is_credential(it->string)))
            cJSON_Delete(cJSON_DetachItemViaPointer(variables, it));
    }
}

bool personal_opens_servers(const cJSON *value)
{
    return str_in(value->string, STR_LIST("hosts", "registries", "ports")) &&
           cJSON_IsArray(value) && value->child;
}

static void carry_choice(const struct personal *personal, const struct world *world,
                         const cJSON *value, cJSON *sandbox)
{
    const char *key = value->string;
    cJSON *copy = cJSON_Duplicate(value, true);
    if (str_in(key, STR_LIST("hide", "show")))
        move_list(personal, world, copy);
    if (str_eq(key, "set") && cJSON_IsObject(copy))
        keep_plain_values(copy);
    if (personal_opens_servers(value)) {
        AUTO_FREE char *stand_in = str_format(
            "%s%s", str_eq(key, "ports") ? "" : "127.0.0.1:", world_var(world, "CHOSEN_PORT"));
        cJSON_AddItemToArray(copy, cJSON_CreateString(stand_in));
    }
    /* The world's own servers stay allowed. */
    const cJSON *item, *ours = cJSON_IsArray(copy) ? json_get(sandbox, key) : NULL;
    cJSON_ArrayForEach (item, ours)
        cJSON_AddItemToArray(copy, cJSON_Duplicate(item, true));
    json_set(sandbox, key, copy);
}

/* So that the runtime refuses here what it refuses at home, such as a flat dotted key. */
static void carry_near_misses(const cJSON *from, const cJSON *real, cJSON *to)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, from)
        if (member != real && strcasestr(member->string, "sandbox"))
            json_set(to, member->string, cJSON_CreateObject());
}

int personal_carry(const struct personal *personal, const struct world *world,
                   const struct strv *without, struct error *err)
{
    if (!personal->document)
        return 0;
    AUTO_FREE char *file = world_expand(world, "~/" MACHINE_LAYER);
    AUTO_JSON cJSON *layer = json_read(file, CONFIG_MAX, err);
    if (!layer)
        return -1;
    const cJSON *runner = json_get(personal->document, "runner");
    carry_near_misses(personal->document, NULL, layer);
    carry_near_misses(runner, json_get(runner, "sandbox"), json_object(layer, "runner"));
    for (const struct choice *it = personal->choices; it < personal->choices + personal->count;
         it++) {
        cJSON *sandbox = json_object(json_object(layer, "runner"), "sandbox");
        if (str_in(it->name, strv_list(without)))
            continue;
        if (it->of_project)
            sandbox = json_object(json_object(sandbox, "projects"), world_var(world, "CHECKOUT"));
        carry_choice(personal, world, it->value, sandbox);
    }
    AUTO_FREE char *text = json_print(layer);
    return file_write_text(file, text, err);
}
