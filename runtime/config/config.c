#include "config/config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "config/host.h"

enum {
    CONFIG_MAX = 1 << 20
};

const char *const config_roles[] = {"implementer", "reviewer", "auditor", "interviewer", NULL};
const char *const config_runners[] = {"claude", "opencode", NULL};

int config_choice(const char *what, const char *value, const char *const *choices,
                  struct error *err)
{
    if (str_in(value, choices))
        return 0;
    AUTO_STRV struct strv names = {0};
    strv_extend(&names, choices);
    AUTO_FREE char *known = strv_join(&names, ", ");
    if (value)
        error_set(err, "%s: \"%s\" is not known", what, value);
    else
        error_set(err, "%s must be a string", what);
    return error_fix(err, "use one of: %s", known);
}

/* A missing member passes each of these three. */
static int want_object(const cJSON *value, const char *key, struct error *err)
{
    if (!value || cJSON_IsObject(value))
        return 0;
    error_set(err, "%s must be an object", key);
    return error_fix(err, "write it as { … }");
}

static int want_string(const cJSON *value, const char *key, struct error *err)
{
    if (!value || str_or(cJSON_GetStringValue(value), NULL))
        return 0;
    error_set(err, "%s must be a string that is not empty", key);
    return error_fix(err, "write it in double quotes, or remove the key");
}

static int want_choice(const cJSON *value, const char *key, const char *const *choices,
                       struct error *err)
{
    return value ? config_choice(key, cJSON_GetStringValue(value), choices, err) : 0;
}

/* A near miss of one of our keys would be ignored as someone else's, and a `hide` with it. */
static int refuse_near_miss(const cJSON *object, const char *key, struct error *err)
{
    const cJSON *member;
    size_t len = strlen(key);
    cJSON_ArrayForEach (member, object) {
        const char *name = member->string;
        if (strncasecmp(name, key, len) == 0 && !str_eq(name, key) && strchr(". ", name[len])) {
            error_set(err, "the key \"%s\" is not read", name);
            return error_fix(err, "nest the keys, in lower case: "
                                  "{\"runner\": {\"sandbox\": {\"hosts\": […]}}}");
        }
    }
    return 0;
}

static char *parse_variable(const char *name, const char *home, struct error *err)
{
    (void)home;
    bool valid = *name && !isdigit((unsigned char)*name);
    for (const char *at = name; *at; at++)
        valid = valid && (isalnum((unsigned char)*at) || *at == '_');
    if (!valid) {
        /* Only the name is quoted: what follows an = may be a secret. */
        error_set(err, "\"%.*s\" is not a variable's name alone", (int)strcspn(name, "="), name);
        error_fix(err, "list whole names, such as \"NPM_TOKEN\", and export their values");
    } else if (str_starts(name, "GIT_CONFIG_") || str_starts(name, "ABCD_FENCE_")) {
        error_set(err, "%s belongs to the launch's seal", name);
        error_fix(err, "remove it from the list");
    } else {
        return str_dup(name);
    }
    return NULL;
}

static char *parse_path(const char *path, const char *home, struct error *err)
{
    AUTO_FREE char *full =
        str_starts(path, "~/") ? str_format("%s%s", home, path + 1) : str_dup(path);
    if (full[0] != '/') {
        error_set(err, "\"%s\" is not an absolute path", path);
        error_fix(err, "start it with / or ~/");
    } else if (strchr(path, '*') && !path_exists(full)) {
        error_set(err, "\"%s\" is a pattern, and paths are taken literally", path);
        error_fix(err, "name each file, or their folder");
    } else {
        return path_clean(full);
    }
    return NULL;
}

static char *parse_host(const char *host, const char *home, struct error *err)
{
    (void)home;
    return host_parse(host, err);
}

static int read_list(const cJSON *list, char *(*parse)(const char *, const char *, struct error *),
                     const char *home, struct strv *out, struct error *err)
{
    const cJSON *item;
    bool strings = cJSON_IsArray(list);
    cJSON_ArrayForEach (item, list)
        strings = strings && cJSON_IsString(item);
    if (!strings) {
        error_set(err, "runner.sandbox.%s must be a list of strings", list->string);
        return error_fix(err, "write \"%s\": [\"…\", \"…\"]", list->string);
    }
    cJSON_ArrayForEach (item, list) {
        AUTO_FREE char *parsed = parse(item->valuestring, home, err);
        if (!parsed)
            return error_wrap(err, "runner.sandbox.%s", list->string);
        strv_add(out, parsed);
    }
    return 0;
}

static int read_sandbox_key(struct config *config, const cJSON *value, struct error *err)
{
    const char *key = value->string;
    if (str_eq(key, "hosts"))
        return read_list(value, parse_host, config->home, &config->hosts, err);
    if (str_eq(key, "env"))
        return read_list(value, parse_variable, config->home, &config->env, err);
    if (str_eq(key, "hide"))
        return read_list(value, parse_path, config->home, &config->hide, err);
    if (str_eq(key, "show"))
        return read_list(value, parse_path, config->home, &config->show, err);
    if (str_eq(key, "backend")) {
        config->backend = cJSON_GetStringValue(value);
        return want_string(value, "runner.sandbox.backend", err);
    }
    if (str_eq(key, "git")) {
        config->private_git = str_eq(cJSON_GetStringValue(value), "private");
        return want_choice(value, "runner.sandbox.git", STR_LIST("linked", "private"), err);
    }
    if (!str_eq(key, "off")) {
        error_set(err, "runner.sandbox.%s is not a known key", key);
        return error_fix(err, "use one of: off, backend, hosts, env, hide, show, git");
    }
    config->off = cJSON_IsTrue(value);
    if (cJSON_IsBool(value))
        return 0;
    error_set(err, "runner.sandbox.off must be true or false");
    return error_fix(err, "write it without quotes");
}

static int check_roles(const cJSON *root, struct error *err)
{
    const cJSON *roles = json_get(root, "roles");
    if (want_object(root, "the file", err) < 0 || want_object(roles, "roles", err) < 0 ||
        refuse_near_miss(root, "runner", err) < 0 || refuse_near_miss(root, "roles", err) < 0)
        return -1;
    AUTO_STRV struct strv routes = {0};
    strv_extend(&routes, config_runners);
    strv_push(&routes, RUNNER_HOST);
    for (const char *const *role = config_roles; *role; role++) {
        const cJSON *entry = json_get(roles, *role);
        AUTO_FREE char *key = str_format("roles.%s", *role);
        AUTO_FREE char *runner_key = str_format("%s.runner", key);
        if (want_object(entry, key, err) < 0 ||
            want_choice(json_get(entry, "runner"), runner_key, strv_list(&routes), err) < 0)
            return -1;
    }
    return 0;
}

static int read_machine(struct config *config, struct error *err)
{
    const cJSON *runner = json_get(config->machine, "runner");
    const cJSON *sandbox = json_get(runner, "sandbox");
    const cJSON *fallback = json_get(runner, "fallback_host");
    if (check_roles(config->machine, err) < 0 || want_object(runner, "runner", err) < 0 ||
        want_object(sandbox, "runner.sandbox", err) < 0 ||
        refuse_near_miss(runner, "sandbox", err) < 0 ||
        want_choice(fallback, "runner.fallback_host", config_runners, err) < 0)
        return -1;
    if (json_get(config->machine, "sandbox")) {
        error_set(err, "\"sandbox\" is not read at the top level");
        return error_fix(err, "move it inside \"runner\"");
    }
    config->fallback = cJSON_GetStringValue(fallback);
    for (const char *const *name = config_runners; *name; name++) {
        AUTO_FREE char *key = str_format("runner.%s", *name);
        AUTO_FREE char *model_key = str_format("%s.model", key);
        if (want_object(json_get(runner, *name), key, err) < 0 ||
            want_string(json_get(json_get(runner, *name), "model"), model_key, err) < 0)
            return -1;
    }
    const cJSON *value;
    cJSON_ArrayForEach (value, sandbox)
        if (read_sandbox_key(config, value, err) < 0)
            return -1;
    return 0;
}

int config_load(struct config *config, struct error *err)
{
    if (!(config->home = path_home(err)))
        return -1;
    AUTO_FREE char *abcd = path_join(config->home, ABCD_HOME);
    config->abcd = path_resolve(abcd);
    config->file = path_join(abcd, "config.json");
    if (!path_exists(config->file))
        return 0;
    if (!(config->machine = json_read(config->file, CONFIG_MAX, err)))
        return -1;
    return read_machine(config, err) < 0 ? error_wrap(err, "%s", config->file) : 0;
}

int config_load_repository(struct config *config, const char *checkout, struct error *err)
{
    AUTO_FREE char *file = path_join(checkout, ".abcd/config.json");
    if (!path_exists(file))
        return 0;
    if (!(config->repository = json_read(file, CONFIG_MAX, err)))
        return -1;
    const cJSON *member;
    cJSON_ArrayForEach (member, config->repository) {
        if (str_eq(member->string, "runner") || str_starts(member->string, "runner.")) {
            error_set(err, "%s: \"%s\" is the machine's to set, not a repository's", file,
                      member->string);
            return error_fix(err, "remove it there; if you want it, put it in %s", config->file);
        }
    }
    return check_roles(config->repository, err) < 0 ? error_wrap(err, "%s", file) : 0;
}

void config_free(struct config *config)
{
    free(config->home);
    free(config->abcd);
    free(config->file);
    strv_free(&config->hosts);
    strv_free(&config->env);
    strv_free(&config->hide);
    strv_free(&config->show);
    cJSON_Delete(config->machine);
    cJSON_Delete(config->repository);
}

static const char *route_in(const cJSON *layer, const char *role)
{
    return json_string(json_get(json_get(layer, "roles"), role), "runner");
}

const char *config_runner(const struct config *config, const char *role)
{
    return str_or(route_in(config->repository, role),
                  str_or(route_in(config->machine, role), config_runners[0]));
}

const char *config_model(const struct config *config, const char *runner)
{
    return json_string(json_get(json_get(config->machine, "runner"), runner), "model");
}
