#include "harness/opencode_sign_in.h"

#include <string.h>
#include <time.h>

#include "base/path.h"
#include "harness/internal.h"
#include "harness/opencode_route.h"

enum {
    SIGN_IN_MARGIN_S = 300 /* a token that ends sooner than this is as good as expired */
};

static void add_stored_secrets(const cJSON *entry, struct strv *secrets)
{
    for (const char *const *key = STR_LIST("key", "token", "access", "refresh"); *key; key++)
        settings_add_secret(secrets, json_string(entry, *key));
}

static int add_credentials(const struct route *route, struct sign_in *sign_in, struct error *err)
{
    const struct provider *known = route->known;
    sign_in->key = str_dup(str_or(route->key, known ? known->public_key : NULL));
    settings_add_secret(&sign_in->secrets, route->key);
    add_stored_secrets(route->stored, &sign_in->secrets);
    if (!sign_in_is_sendable(route->key))
        return error_set(err, "it holds a line break or a character that is not plain ASCII");
    STRV_EACH (header, &route->headers) {
        AUTO_FREE char *name = str_ndup(header, strcspn(header, "="));
        if (sign_in_add_header(sign_in, name, strchr(header, '=') + 1, err) < 0)
            return -1;
    }
    return 0;
}

static void add_variables(const struct route *route, struct sign_in *sign_in)
{
    for (const struct route_file *file = route->files; file < route->files + ROUTE_FILES; file++) {
        AUTO_JSON cJSON *cleaned = route_cleaned(route, file);
        const cJSON *block = json_get(cleaned, "provider");
        AUTO_FREE char *text = block ? json_print_line(block) : NULL;
        AUTO_FREE char *expanded = route_expand(file, text, &sign_in->env, NULL);
    }
    for (const char *const *name = route->known ? route->known->keys : NULL; name && *name;
         name++) {
        env_set(&sign_in->direct, *name, settings_variable(*name));
        if (settings_variable(*name))
            strv_push(&sign_in->ticket_names, *name);
        settings_add_secret(&sign_in->secrets, settings_variable(*name));
    }
    sign_in->url_name = route->known ? route->known->url_variable : NULL;
}

int opencode_find_sign_in(const char *home, const char *model, struct sign_in *sign_in,
                          struct error *err)
{
    AUTO_ROUTE struct route route = {0};
    if (route_find(home, model, &route, err) < 0)
        return -1;
    strv_take(&sign_in->reads, path_parent(route.files[0].path));
    strv_take(&sign_in->reads, path_join(home, ".opencode"));
    if (route.files[ROUTE_FILES - 1].path)
        strv_push(&sign_in->reads, route.files[ROUTE_FILES - 1].path);
    if (route.url && sign_in_set_upstream(sign_in, route.url, NULL, err) < 0) {
        error_wrap(err, "the address of opencode's provider %s", route.name);
        return error_fix(err,
                         "correct provider.%s.options.baseURL in opencode's settings, or the "
                         "variable that stands for it",
                         route.name);
    }
    if (add_credentials(&route, sign_in, err) < 0) {
        error_wrap(err, "the key or a header of opencode's provider %s", route.name);
        return error_fix(err, "set it again, to the value alone");
    }
    add_variables(&route, sign_in);

    const struct provider *known = route.known;
    if (route.brokered)
        sign_in->routes = known && known->routes && !route.moved ? known->routes : provider_routes;
    else if (sign_in->secrets.len)
        sign_in->exposure = str_format("the broker cannot serve this sign-in to %s, so the agent "
                                       "can read it; it gets no other provider's",
                                       route.name);
    return 0;
}

static int check_key(const struct route *route, struct error *err)
{
    /* In milliseconds; 0 for a token that does not expire. */
    double expires = route->key ? 0 : json_number(route->stored, "expires", 0);
    if (expires > 0 && expires / 1000 < (double)time(NULL) + SIGN_IN_MARGIN_S) {
        error_set(err,
                  "the %s sign-in in %s has expired or is about to, and " OPENCODE_CANNOT_REFRESH,
                  route->name, route->sign_in_file);
        return error_fix(err, "sign in with an API key instead: opencode auth login");
    }
    /* Another address for a provider may want no key, or take it in a header. */
    if (route->key || route->stored || !route->known || route->known->public_key || route->moved ||
        endpoint_is_local(route->url))
        return 0;
    error_set(err, "opencode has no key for %s", route->name);
    if (!route->known->keys[0])
        return error_fix(err, "run opencode auth login");
    return error_fix(err, "export %s, or run opencode auth login", route->known->keys[0]);
}

int opencode_complete_sign_in(const char *home, const char *model, struct sign_in *sign_in,
                              struct error *err)
{
    /* opencode dies where it cannot write this file, and no variable moves this folder. */
    AUTO_FREE char *installed = path_join(home, ".opencode/.");
    AUTO_FREE char *ignore = path_join(home, ".opencode/.gitignore");
    if (path_is_dir(installed) && !path_exists(ignore)) {
        error_set(err, "opencode would stop at once: it cannot create %s inside the fence", ignore);
        return error_fix(err, "touch ~/.opencode/.gitignore");
    }
    AUTO_ROUTE struct route route = {0};
    if (route_find(home, model, &route, err) < 0)
        return -1;
    if (!route.name) {
        error_set(err, "opencode has no model, and no provider's key is set");
        return error_fix(err, "set runner.opencode.model to provider/model in "
                              "~/.abcd.noindex/config.json, and export that provider's key");
    }
    if (check_key(&route, err) < 0)
        return -1;
    return sign_in->url ? endpoint_check(sign_in->url, err) : 0;
}

/* Each string below `node` that is a credential by its name, and the file that it is written in. */
static void survey_values(const struct route_file *file, const cJSON *node, bool in_headers,
                          struct strv *secrets, struct strv *files)
{
    const cJSON *child;
    cJSON_ArrayForEach (child, node) {
        survey_values(file, child, str_eq(child->string, "headers"), secrets, files);
        bool is_url = str_in(child->string, STR_LIST("baseURL", "api"));
        if (!child->valuestring || !child->string ||
            !(in_headers || is_url || str_eq(child->string, "apiKey")))
            continue;
        AUTO_STRV struct strv holders = {0};
        AUTO_FREE char *value = route_expand(file, child->valuestring, NULL, &holders);
        AUTO_FREE char *password = is_url ? endpoint_password(value) : NULL;
        const char *secret = is_url ? password : sign_in_header_secret(child->string, value);
        if (!secret)
            continue;
        strv_add(secrets, secret);
        if (strstr(child->valuestring, secret))
            strv_take(&holders, path_resolve(file->path));
        STRV_EACH (holder, &holders)
            strv_add(files, holder);
    }
}

void opencode_survey(const char *home, struct strv *secrets, struct strv *files)
{
    AUTO_ROUTE struct route route = {0};
    route_read_files(home, &route, NULL);
    for (const struct provider *provider = providers; provider->name; provider++)
        for (const char *const *name = provider->keys; *name; name++)
            settings_add_secret(secrets, settings_variable(*name));
    const cJSON *entry;
    cJSON_ArrayForEach (entry, route.sign_ins)
        add_stored_secrets(entry, secrets);
    if (path_exists(route.sign_in_file))
        strv_take(files, path_resolve(route.sign_in_file));
    for (const struct route_file *file = route.files; file < route.files + ROUTE_FILES; file++)
        survey_values(file, json_get(file->settings, "provider"), false, secrets, files);
}
