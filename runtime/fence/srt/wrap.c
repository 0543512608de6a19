/* Turns a policy into srt's settings file, argument vector and environment. */
#include <stdlib.h>
#include <string.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "config/host.h"
#include "fence/srt/srt.h"

/* srt puts sockets in its TMPDIR, and names them in socat addresses. */
enum {
    SOCKET_FOLDER_MAX = 48
};

/* Without the mark, srt reads * ? and [ in a path as a pattern. */
static void add_path(cJSON *list, const char *path)
{
    if (!strpbrk(path, "*?[]{}")) {
        cJSON_AddItemToArray(list, cJSON_CreateString(path));
        return;
    }
    cJSON *entry = json_push(list);
    json_set_string(entry, "path", path);
    json_set_bool(entry, "literal", true);
}

static void add_paths(cJSON *list, const struct policy *policy, enum rule_kind kind)
{
    POLICY_EACH (rule, policy, kind)
        add_path(list, rule->value);
}

/* srt opens these to every command, for its own users' convenience. */
static int close_own_folders(const struct wrap_request *request, cJSON *denied, struct error *err)
{
    const char *const *names =
        STR_LIST("/tmp/claude", "/private/tmp/claude", ".claude/debug", ".npm/_logs");
    for (; *names; names++) {
        AUTO_FREE char *path = path_join(request->home, *names);
        AUTO_FREE char *real = path_resolve(path);
        POLICY_EACH (rule, request->policy, RULE_WRITE) {
            if (path_within(rule->value, real)) {
                error_set(err, "%s lies in %s, which srt opens to every command", rule->value,
                          real);
                return error_fix(err, "keep HOME, TMPDIR and the checkout out of %s", real);
            }
        }
        add_path(denied, real);
    }
    return 0;
}

static int write_settings(const struct wrap_request *request, const char *path, struct error *err)
{
    AUTO_JSON cJSON *settings = cJSON_CreateObject();
    cJSON *network = json_object(settings, "network");
    cJSON *files = json_object(settings, "filesystem");
    cJSON *hosts = json_array(network, "allowedDomains");
    POLICY_EACH (rule, request->policy, RULE_HOST)
        cJSON_AddItemToArray(hosts, cJSON_CreateString(rule->value));
    POLICY_EACH (rule, request->policy, RULE_PORT) {
        for (const char *const *name = STR_LIST("127.0.0.1", "localhost", "[::1]"); *name; name++) {
            AUTO_FREE char *address = str_format("%s:%s", *name, rule->value);
            cJSON_AddItemToArray(hosts, cJSON_CreateString(address));
        }
    }
    json_array(network, "deniedDomains");
    add_paths(json_array(files, "denyRead"), request->policy, RULE_DENY_READ);
    json_array(files, "allowRead");
    add_paths(json_array(files, "allowWrite"), request->policy, RULE_WRITE);
    add_paths(json_array(files, "denyWrite"), request->policy, RULE_DENY_WRITE);
    if (close_own_folders(request, json_get(files, "denyWrite"), err) < 0)
        return -1;
    /* It then runs the very programs that were admitted, and does not search for them. */
    const char *const *helpers = strv_list(&request->evidence->helpers);
    json_set_string(settings, "bwrapPath", env_get(helpers, "bwrap"));
    json_set_string(settings, "socatPath", env_get(helpers, "socat"));
    /* srt passes over a grant that is not there, without a word. */
    POLICY_EACH (rule, request->policy, RULE_WRITE) {
        AUTO_CLOSE int folder = dir_open(rule->value, err);
        if (folder < 0)
            return -1;
    }
    AUTO_FREE char *text = json_print(settings);
    return file_write(path, text, strlen(text), 0600, err);
}

/* Short, plain, and outside every grant, where the command cannot cut its own network. */
static char *make_socket_folder(struct error *err)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    const char *wanted = getenv("TMPDIR");
    AUTO_FREE char *temp = path_resolve(str_starts(wanted, "/") ? wanted : "/tmp");
    bool fits = strlen(temp) + sizeof FENCE_SCRATCH_PREFIX "/XXXXXX" <= SOCKET_FOLDER_MAX &&
                !temp[strspn(temp, plain)];
    char *made = fits ? dir_make_temp(temp, FENCE_SCRATCH_PREFIX, NULL) : NULL;
    return made ? made : dir_make_temp("/tmp", FENCE_SCRATCH_PREFIX, err);
}

/*
 * srt tells the command to bypass the proxy for loopback and private addresses, where it then
 * finds nothing. Only the loopback names that no allowed host uses keep that: they are the
 * command's way to its own test servers.
 */
static void set_inner_bypass(const struct policy *policy, struct strv *inner)
{
    static const char *const loopback[][2] = {
        {"localhost", "localhost"}, {"127.0.0.1", "127.0.0.1"}, {"[::1]", "::1"}};
    AUTO_STRV struct strv direct = {0};
    for (size_t i = 0; i < COUNT(loopback); i++) {
        bool allowed = false;
        POLICY_EACH (rule, policy, RULE_HOST) {
            long port;
            AUTO_FREE char *name = host_split(rule->value, &port);
            allowed = allowed || str_eq(name, loopback[i][0]);
        }
        if (!allowed)
            strv_push(&direct, loopback[i][1]);
    }
    AUTO_FREE char *list = strv_join(&direct, ",");
    env_set(inner, "NO_PROXY", list);
    env_set(inner, "no_proxy", list);
}

/* srt's proxy goes on through the person's. The command can read srt's environment in /proc. */
static void pass_upstream_proxy(struct strv *env)
{
    const char *const *names =
        STR_LIST("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy");
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value && !strchr(value, '@'))
            env_set(env, *names, value);
    }
}

int srt_wrap(const struct wrap_request *request, struct wrapped *wrapped, struct error *err)
{
    AUTO_FREE char *settings = path_join(request->sealed_dir, "settings.json");
    if (write_settings(request, settings, err) < 0 || !(wrapped->scratch = make_socket_folder(err)))
        return -1;
    /* Only with --debug does srt name the hosts that it refuses. */
    strv_extend(&wrapped->argv,
                STR_LIST(request->evidence->program, "--debug", "--settings", settings, "--"));
    strv_extend(&wrapped->argv, request->argv);

    env_set(&wrapped->env, "HOME", request->home);
    env_set(&wrapped->env, "PATH", request->evidence->search_path);
    env_set(&wrapped->env, "TMPDIR", wrapped->scratch);
    env_set(&wrapped->env, "CLAUDE_CODE_TMPDIR", request->temp_dir);
    env_set(&wrapped->env, "NODE_COMPILE_CACHE", request->cache_dir);
    pass_upstream_proxy(&wrapped->env);

    strv_extend(&wrapped->inner, STR_LIST("SRT_DEBUG", "NODE_COMPILE_CACHE"));
    set_inner_bypass(request->policy, &wrapped->inner);
    return 0;
}
