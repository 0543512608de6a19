/* opencode, headless: the person's settings and sign-in are read through links, never written. */
#include <string.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "harness/internal.h"
#include "harness/opencode_route.h"

static int needs(const struct harness_request *request, struct harness_needs *found,
                 struct error *err)
{
    AUTO_ROUTE struct route route = {0};
    if (route_find(request, &route, err) < 0)
        return -1;
    strv_push(&found->sign_ins, route.sign_in_file);
    if (!route.url || endpoint_allow(route.url, &found->hosts, err) == 0)
        return 0;
    error_wrap(err, "the address of opencode's provider %s", route.name);
    return error_fix(err,
                     "correct provider.%s.options.baseURL in opencode's settings, or the "
                     "variable that stands for it",
                     route.name);
}

static int sign_in(const struct harness_request *request, struct strv *env, struct error *err)
{
    /* opencode dies where it cannot write this file, and no variable moves this folder. */
    AUTO_FREE char *installed = path_join(request->home, ".opencode/.");
    AUTO_FREE char *ignore = path_join(request->home, ".opencode/.gitignore");
    if (path_is_dir(installed) && !path_exists(ignore)) {
        error_set(err, "opencode would stop at once: it cannot create %s inside the fence", ignore);
        return error_fix(err, "touch ~/.opencode/.gitignore");
    }
    AUTO_ROUTE struct route route = {0};
    return route_find(request, &route, err) < 0 ? -1 : route_sign_in(&route, env, err);
}

static int link_to(const char *target, const char *link, struct error *err)
{
    if (dir_make_parent(link, 0700, err) < 0)
        return -1;
    return symlink(target, link) < 0 ? error_errno(err, "cannot create the link %s", link) : 0;
}

/* Makes the folder `to`, with a link to each entry of `from` but `left_out`. */
static int mirror(const char *from, const char *to, const char *left_out, struct error *err)
{
    AUTO_FREE char *real = path_resolve(from);
    AUTO_STRV struct strv names = {0};
    if (dir_make(to, 0700, err) < 0 || dir_list(real, &names, err) < 0)
        return -1;
    STRV_EACH (name, &names) {
        AUTO_FREE char *target = path_join(real, name);
        AUTO_FREE char *link = path_join(to, name);
        if (!str_eq(name, left_out) && link_to(target, link, err) < 0)
            return -1;
    }
    return 0;
}

/*
 * opencode dies on a read-only settings folder that has no .gitignore, so it is given one of links
 * that has. XDG_CONFIG_HOME moves for git and every other tool too, hence the links beside it. A
 * link opens nothing: what the fence hides stays hidden at its target.
 */
static int lay_out_settings(const struct harness_request *request, struct strv *env,
                            struct error *err)
{
    AUTO_FREE char *own_home = settings_folder(request->home, "XDG_CONFIG_HOME", ".config");
    AUTO_FREE char *own = path_join(own_home, "opencode");
    AUTO_FREE char *config_home = path_join(request->sealed_dir, "config");
    AUTO_FREE char *folder = path_join(config_home, "opencode");
    AUTO_FREE char *ignore = path_join(folder, ".gitignore");
    if (mirror(own_home, config_home, "opencode", err) < 0 ||
        mirror(own, folder, ".gitignore", err) < 0 || file_touch(ignore, err) < 0)
        return -1;
    env_set(env, "XDG_CONFIG_HOME", config_home);
    const char *extra = settings_variable("OPENCODE_CONFIG");
    env_set(env, "OPENCODE_CONFIG", str_starts(extra, "/") ? extra : NULL);
    return 0;
}

static int lay_out_state(const struct harness_request *request, const struct route *route,
                         struct strv *env, struct error *err)
{
    AUTO_FREE char *data = path_join(request->state_dir, "data");
    AUTO_FREE char *state = path_join(request->state_dir, "state");
    AUTO_FREE char *link = path_join(data, "opencode/auth.json");
    if (dir_make(data, 0700, err) < 0 || dir_make(state, 0700, err) < 0)
        return -1;
    env_set(env, "XDG_DATA_HOME", data);
    env_set(env, "XDG_STATE_HOME", state);
    env_set(env, "XDG_CACHE_HOME", request->cache_dir);
    return path_exists(route->sign_in_file) ? link_to(route->sign_in_file, link, err) : 0;
}

/* opencode runs programs from its cache, so a launch gets a copy and nothing flows back. */
static int seed_cache(const struct harness_request *request, struct error *err)
{
    AUTO_FREE char *cache_home = settings_folder(request->home, "XDG_CACHE_HOME", ".cache");
    AUTO_FREE char *own = path_join(cache_home, "opencode");
    AUTO_FREE char *from = path_resolve(own);
    AUTO_FREE char *to = path_join(request->cache_dir, "opencode");
    if (!path_is_dir(from) || path_exists(to) || dir_copy(from, to, err) == 0)
        return 0;
    error_wrap(err, "cannot seed the run's cache from %s", from);
    return error_fix(err, "free some disk space, or remove that folder: opencode fills it again");
}

/* What overrides the person's settings. */
static int set_overrides(const struct harness_request *request, const struct route *route,
                         struct strv *env, struct error *err)
{
    AUTO_JSON cJSON *config = cJSON_CreateObject();
    json_set_string(config, "share", "disabled");
    json_set_bool(config, "snapshot", false); /* an undo history that would be thrown away */
    if (route->name)
        json_set_strings(config, "enabled_providers", STR_LIST(route->name));
    if (request->instructions) {
        AUTO_FREE char *path = settings_write_instructions(request, err);
        if (!path)
            return -1;
        json_set_strings(config, "instructions", STR_LIST(path));
    }
    AUTO_FREE char *text = str_trim(json_print_line(config));
    env_set(env, "OPENCODE_CONFIG_CONTENT", text);
    /* The fence judges paths. Left to ask, opencode would give up at the receipt, with exit 0. */
    env_set(env, "OPENCODE_PERMISSION", "{\"external_directory\":\"allow\"}");
    env_merge(env,
              STR_LIST("OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
                       "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_PROJECT_CONFIG=1"));
    return 0;
}

static int prepare(const struct harness_request *request, struct strv *args, struct strv *env,
                   struct error *err)
{
    AUTO_ROUTE struct route route = {0};
    if (route_find(request, &route, err) < 0 || lay_out_settings(request, env, err) < 0 ||
        lay_out_state(request, &route, env, err) < 0 ||
        (request->seed_cache && seed_cache(request, err) < 0))
        return -1;
    /* Without a title it spends a request to the model on making one up. */
    strv_extend(args, STR_LIST("run", "--pure", "--format", "json", "--title", "abcd-fence"));
    if (route.model)
        strv_extend(args, STR_LIST("--model", route.model));
    return set_overrides(request, &route, env, err);
}

/* A file tool's error reads "Unknown: FileSystem.writeFile (PATH)", with no errno. */
static char *unwritten_path(const char *error, const char *file)
{
    const char *call = error ? strstr(error, ": FileSystem.") : NULL;
    const char *end = call ? strrchr(call, ')') : NULL;
    if (!end)
        return NULL;
    call += strlen(": FileSystem.");
    if (!str_starts(call, "writeFile (") && !str_starts(call, "makeDirectory (") &&
        !str_starts(call, "remove ("))
        return NULL;
    const char *start = strchr(call, '(') + 1;
    return str_starts(file, "/") ? str_dup(file) : str_ndup(start, (size_t)(end - start));
}

/* A call is reported once, when it has ended. A command that failed is still "completed". */
static void read_tool_use(struct transcript *transcript, const cJSON *part)
{
    const cJSON *state = json_get(part, "state");
    const cJSON *input = json_get(state, "input");
    const char *error = json_string(state, "error");
    const char *file = json_string(input, "filePath");
    AUTO_FREE char *unwritten = unwritten_path(error, file);
    struct event event = {
        .kind = EVENT_RESULT,
        .tool = json_string(part, "tool"),
        .text = str_or(error, json_string(state, "output")),
        .input = str_or(json_string(input, "command"), str_or(file, json_string(input, "pattern"))),
        .failed_path = unwritten,
        .failed = error || json_number(json_get(state, "metadata"), "exit", 0) != 0,
    };
    transcript_call(transcript, NULL, event.tool, event.input);
    transcript_emit(transcript, event);
}

static void read_error(struct transcript *transcript, const cJSON *error)
{
    const cJSON *data = json_get(error, "data");
    const char *message = str_or(json_string(data, "message"),
                                 str_or(json_string(error, "name"), "it reported an error"));
    bool refreshing = strstr(message, "refresh failed") || strstr(message, "write auth data");
    AUTO_FREE char *detail =
        str_format("%s%s", refreshing ? ROUTE_CANNOT_REFRESH "; use an API key: " : "", message);
    transcript_ending(transcript, transcript_ending_for(json_number(data, "statusCode", 0)),
                      detail);
}

static void read_line(struct transcript *transcript, const cJSON *line)
{
    const char *type = json_string(line, "type");
    const cJSON *part = json_get(line, "part");
    if (str_eq(type, "error")) {
        read_error(transcript, json_get(line, "error"));
    } else if (str_eq(type, "step_finish")) {
        /* It exits 0 whatever the reason, a call that its own permissions rejected included. */
        const char *reason = str_or(json_string(part, "reason"), "unknown");
        AUTO_FREE char *detail = str_format("its last step ended for the reason \"%s\"", reason);
        bool finished = str_eq(reason, "stop");
        transcript_ending(transcript, finished ? ENDING_FINISHED : ENDING_FAILED,
                          finished ? NULL : detail);
    } else if (str_in(type, STR_LIST("step_start", "text", "tool_use"))) {
        transcript_working(transcript);
    }
    if (str_eq(type, "text"))
        transcript_emit(transcript,
                        (struct event){.kind = EVENT_TEXT, .text = json_string(part, "text")});
    if (str_eq(type, "tool_use"))
        read_tool_use(transcript, part);
}

static const char *const instruction_files[] = {"AGENTS.md", "CLAUDE.md", NULL};

const struct harness opencode_harness = {
    .name = "opencode",
    .instruction_files = instruction_files,
    .needs = needs,
    .sign_in = sign_in,
    .prepare = prepare,
    .read_line = read_line,
};
