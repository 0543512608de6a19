#include "harness/opencode_route.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "harness/internal.h"

enum {
    VALUE_FILE_MAX = 64 << 10
};

void route_free(struct route *route)
{
    for (size_t i = 0; i < ROUTE_FILES; i++) {
        free(route->files[i].path);
        json_release(&route->files[i].settings);
    }
    json_release(&route->sign_ins);
    free(route->sign_in_file);
    free(route->model);
    free(route->name);
    free(route->url);
    free(route->key);
    strv_free(&route->headers);
}

static void add_file_value(const struct route_file *file, const char *name, struct buf *out,
                           struct strv *paths)
{
    AUTO_FREE char *folder = path_parent(file->path);
    AUTO_FREE char *path = str_starts(name, "~/")
                               ? path_join(str_or(getenv("HOME"), "/"), name + strlen("~/"))
                               : path_join(folder, name);
    AUTO_FREE char *real = path_resolve(path);
    AUTO_BUF struct buf text = {0};
    if (!path_is_file(real) || file_read_text(real, VALUE_FILE_MAX, &text, NULL) < 0 || !text.len)
        return;
    buf_adds(out, str_trim(text.data));
    if (paths)
        strv_add(paths, real);
}

char *route_expand(const struct route_file *file, const char *text, struct strv *variables,
                   struct strv *paths)
{
    AUTO_BUF struct buf out = {0};
    while (text && *text) {
        const char *start = str_or(str_after(text, "{env:"), str_after(text, "{file:"));
        const char *end = start ? strchr(start, '}') : NULL;
        if (!end) {
            buf_addc(&out, *text++);
            continue;
        }
        AUTO_FREE char *name = str_ndup(start, (size_t)(end - start));
        const char *value = settings_variable(name);
        if (str_starts(text, "{file:")) {
            add_file_value(file, name, &out, paths);
        } else if (value) {
            buf_adds(&out, value);
            if (variables)
                env_set(variables, name, value);
        }
        text = end + 1;
    }
    return buf_steal(&out);
}

int route_read_files(const char *home, struct route *route, struct error *err)
{
    AUTO_FREE char *data_home = settings_folder(home, "XDG_DATA_HOME", ".local/share");
    route->sign_in_file = path_join(data_home, "opencode/auth.json");
    /* opencode, too, takes a file that it cannot read for no sign-in at all. */
    route->sign_ins = settings_read(data_home, route->sign_in_file, NULL);

    AUTO_FREE char *config_home = settings_folder(home, "XDG_CONFIG_HOME", ".config");
    const char *extra = settings_variable("OPENCODE_CONFIG");
    const char *names[ROUTE_FILES] = {"opencode/config.json", "opencode/opencode.json",
                                      "opencode/opencode.jsonc",
                                      str_starts(extra, "/") ? extra : NULL};
    int result = 0;
    for (size_t i = 0; i < ROUTE_FILES && names[i]; i++) {
        route->files[i].path = path_join(config_home, names[i]);
        if (!(route->files[i].settings = settings_read(config_home, names[i], result ? NULL : err)))
            result = -1;
    }
    return result;
}

/* What the keys lead to in the file's block for the provider, or NULL. */
static const cJSON *member(const struct route *route, const struct route_file *file,
                           const char *const *keys)
{
    const cJSON *at = json_get(json_get(file->settings, "provider"), route->name);
    for (; *keys; keys++)
        at = json_get(at, *keys);
    return at;
}

/* The last file's string there, expanded. NULL where it is missing or empty. */
static char *setting(const struct route *route, const char *const *keys)
{
    for (size_t i = ROUTE_FILES; i-- > 0;) {
        const char *text = cJSON_GetStringValue(member(route, &route->files[i], keys));
        AUTO_FREE char *value = str_trim(route_expand(&route->files[i], text, NULL, NULL));
        if (text)
            return *value ? STEAL(value) : NULL;
    }
    return NULL;
}

static void add_headers(struct route *route, const char *const *keys)
{
    for (const struct route_file *file = route->files; file < route->files + ROUTE_FILES; file++) {
        const cJSON *header;
        cJSON_ArrayForEach (header, member(route, file, keys)) {
            AUTO_FREE char *value = route_expand(file, header->valuestring, NULL, NULL);
            if (header->string && *value)
                env_set(&route->headers, header->string, value);
        }
    }
}

static const char *first_set(const char *const *names)
{
    for (; *names; names++)
        if (settings_variable(*names))
            return settings_variable(*names);
    return NULL;
}

static int choose_provider(struct route *route, struct error *err)
{
    if (route->model) {
        size_t len = strcspn(route->model, "/");
        if (!len || !route->model[len] || !route->model[len + 1]) {
            error_set(err, "opencode's model \"%s\" is not provider/model", route->model);
            return error_fix(err, "give --model or runner.opencode.model one that `opencode "
                                  "models` lists");
        }
        route->name = str_ndup(route->model, len);
    }
    for (const struct provider *provider = providers; provider->name; provider++) {
        if (!route->name &&
            (first_set(provider->keys) || json_get(route->sign_ins, provider->name)))
            route->name = str_dup(provider->name);
        if (str_eq(route->name, provider->name))
            route->known = provider;
    }
    return 0;
}

/* In opencode's order: the settings, auth.json, then the variables. */
static char *find_key(const struct route *route, bool oauth)
{
    AUTO_STRV struct strv names = {0};
    for (size_t i = 0; i < ROUTE_FILES; i++)
        json_strings(member(route, &route->files[i], STR_LIST("env")), &names);
    if (route->known)
        strv_extend(&names, route->known->keys);
    const char *stored = json_string(route->stored, "key");
    if (oauth && route->known && route->known->lasting_oauth &&
        !json_get(route->stored, "enterpriseUrl"))
        stored = json_string(route->stored, "refresh");
    AUTO_FREE char *own = setting(route, STR_LIST("options", "apiKey"));
    const char *key = str_or(own, str_or(stored, oauth ? NULL : first_set(strv_list(&names))));
    return key ? str_trim(str_dup(key)) : NULL;
}

static char *find_url(const struct route *route, const char *model, bool oauth)
{
    const char *const *places[] = {STR_LIST("options", "baseURL"),
                                   STR_LIST("models", model, "provider", "api"), STR_LIST("api")};
    for (size_t i = 0; i < COUNT(places); i++) {
        char *url = setting(route, places[i]);
        if (url)
            return url;
    }
    const struct provider *known = route->known;
    if (!known)
        return NULL;
    const char *moved = known->url_variable ? settings_variable(known->url_variable) : NULL;
    return str_dup(oauth && known->oauth_url ? known->oauth_url : str_or(moved, known->url));
}

int route_find(const char *home, const char *model, struct route *route, struct error *err)
{
    if (route_read_files(home, route, err) < 0)
        return -1;
    route->model = str_dup(model);
    for (size_t i = ROUTE_FILES; !route->model && i-- > 0;) {
        const char *own = str_or(json_string(route->files[i].settings, "model"), NULL);
        route->model = own ? route_expand(&route->files[i], own, NULL, NULL) : NULL;
    }
    if (choose_provider(route, err) < 0)
        return -1;
    if (!route->name)
        return 0;

    const char *id = route->model ? strchr(route->model, '/') + 1 : "";
    route->stored = json_get(route->sign_ins, route->name);
    bool oauth = str_eq(json_string(route->stored, "type"), "oauth");
    route->key = find_key(route, oauth);
    route->url = find_url(route, id, oauth && !route->key);
    route->moved = route->url && !(route->known && (str_eq(route->url, route->known->url) ||
                                                    str_eq(route->url, route->known->oauth_url)));
    add_headers(route, STR_LIST("options", "headers"));
    add_headers(route, STR_LIST("models", id, "headers"));

    /* Of a provider that only opencode's own catalogue describes, we know no protocol. */
    AUTO_FREE char *npm = setting(route, STR_LIST("npm"));
    bool speaks = npm ? provider_library_is_known(npm)
                      : route->known || (route->key && !str_starts(route->name, "azure") &&
                                         !str_starts(route->name, "amazon-") &&
                                         !str_starts(route->name, "google-vertex"));
    route->brokered = route->url && speaks && (route->key || !route->stored);
    return 0;
}

cJSON *route_cleaned(const struct route *route, const struct route_file *file)
{
    cJSON *copy = cJSON_Duplicate(file->settings, true);
    cJSON *block = route->name ? cJSON_DetachItemFromObjectCaseSensitive(json_get(copy, "provider"),
                                                                         route->name)
                               : NULL;
    cJSON_DeleteItemFromObjectCaseSensitive(copy, "provider");
    if (!block)
        return copy;
    for (const char *const *key = STR_LIST("apiKey", "headers", "baseURL"); *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(json_get(block, "options"), *key);
    cJSON_DeleteItemFromObjectCaseSensitive(block, "api");
    cJSON *model;
    cJSON_ArrayForEach (model, json_get(block, "models")) {
        cJSON_DeleteItemFromObjectCaseSensitive(model, "headers");
        cJSON_DeleteItemFromObjectCaseSensitive(json_get(model, "provider"), "api");
    }
    json_set(json_object(copy, "provider"), route->name, block);
    return copy;
}
