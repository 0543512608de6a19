#include "harness/opencode_route.h"

#include <string.h>
#include <time.h>

#include "base/path.h"
#include "harness/internal.h"

enum {
    SIGN_IN_MARGIN_S = 300 /* a token that ends sooner than this is as good as expired */
};

struct provider {
    const char *name;
    const char *url;
    const char *keys[4];      /* the variables that may hold its key */
    const char *url_variable; /* one that its client library reads, or NULL */
    const char *oauth_url;    /* where a subscription's requests go instead, or NULL */
    bool keyless;             /* it serves some models to anyone */
};

/* Where no model is named, the first of these that has a key is used. */
static const struct provider providers[] = {
    {"anthropic", "https://api.anthropic.com", {"ANTHROPIC_API_KEY"}, "ANTHROPIC_BASE_URL"},
    {"openai",
     "https://api.openai.com",
     {"OPENAI_API_KEY"},
     "OPENAI_BASE_URL",
     "https://chatgpt.com"},
    {"google",
     "https://generativelanguage.googleapis.com",
     {"GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"}},
    {"openrouter", "https://openrouter.ai", {"OPENROUTER_API_KEY"}},
    {"opencode", "https://opencode.ai", {"OPENCODE_API_KEY"}, .keyless = true},
    {"opencode-go", "https://opencode.ai", {"OPENCODE_API_KEY"}},
    {"cerebras", "https://api.cerebras.ai", {"CEREBRAS_API_KEY"}},
    {"deepseek", "https://api.deepseek.com", {"DEEPSEEK_API_KEY"}},
    {"fireworks-ai", "https://api.fireworks.ai", {"FIREWORKS_API_KEY"}},
    {"groq", "https://api.groq.com", {"GROQ_API_KEY"}},
    {"mistral", "https://api.mistral.ai", {"MISTRAL_API_KEY"}},
    {"moonshotai", "https://api.moonshot.ai", {"MOONSHOT_API_KEY"}},
    {"xai", "https://api.x.ai", {"XAI_API_KEY"}},
    {"zai", "https://api.z.ai", {"ZHIPU_API_KEY"}},
    {"lmstudio", "http://127.0.0.1:1234", {"LMSTUDIO_API_KEY"}},
    /* Its variable, GITHUB_TOKEN, opens far more than a model, and is never passed. */
    {"github-copilot", "https://api.githubcopilot.com", {NULL}},
};

void route_free(struct route *route)
{
    mem_release(&route->model);
    mem_release(&route->name);
    mem_release(&route->url);
    mem_release(&route->sign_in_file);
    json_release(&route->settings);
    json_release(&route->sign_ins);
}

/* Replaces each {env:NAME} as opencode does. `used`, which may be NULL, gets those variables. */
static char *expand(const char *text, struct strv *used)
{
    AUTO_BUF struct buf out = {0};
    const char *start, *end;
    while ((start = strstr(text, "{env:")) && (end = strchr(start, '}'))) {
        buf_add(&out, text, (size_t)(start - text));
        start += strlen("{env:");
        AUTO_FREE char *name = str_ndup(start, (size_t)(end - start));
        const char *value = settings_variable(name);
        buf_adds(&out, str_or(value, ""));
        if (used && value)
            env_set(used, name, value);
        text = end + 1;
    }
    buf_adds(&out, text);
    return buf_steal(&out);
}

/* The person's files, each overriding those before it. */
static cJSON *read_files(const char *home, struct error *err)
{
    AUTO_FREE char *config_home = settings_folder(home, "XDG_CONFIG_HOME", ".config");
    AUTO_STRV struct strv names = {0};
    strv_extend(&names, STR_LIST("opencode/config.json", "opencode/opencode.json",
                                 "opencode/opencode.jsonc"));
    if (str_starts(settings_variable("OPENCODE_CONFIG"), "/"))
        strv_push(&names, settings_variable("OPENCODE_CONFIG"));

    AUTO_JSON cJSON *files = cJSON_CreateArray();
    STRV_EACH (name, &names)
        if (!cJSON_AddItemToArray(files, settings_read(config_home, name, err)))
            return NULL;
    return STEAL(files);
}

/* A string among the provider's options, expanded. NULL where it is missing or empty. */
static char *option(const struct route *route, const char *key)
{
    const char *last = "";
    const cJSON *block;
    cJSON_ArrayForEach (block, route->settings)
        last = str_or(json_string(json_get(block, "options"), key), last);
    AUTO_FREE char *value = expand(last, NULL);
    return value[0] ? STEAL(value) : NULL;
}

static const char *key_variable(const struct provider *provider)
{
    for (size_t i = 0; provider && provider->keys[i]; i++)
        if (settings_variable(provider->keys[i]))
            return provider->keys[i];
    return NULL;
}

static int choose_provider(struct route *route, struct error *err)
{
    if (route->model) {
        size_t len = strcspn(route->model, "/");
        if (!len || !route->model[len] || !route->model[len + 1]) {
            error_set(err, "opencode's model \"%s\" is not provider/model", route->model);
            return error_fix(err, "set runner.opencode.model to one that `opencode models` lists");
        }
        route->name = str_ndup(route->model, len);
    }
    for (const struct provider *provider = providers; provider < providers + COUNT(providers);
         provider++) {
        if (!route->name && (key_variable(provider) || json_get(route->sign_ins, provider->name)))
            route->name = str_dup(provider->name);
        if (str_eq(route->name, provider->name))
            route->known = provider;
    }
    return 0;
}

static const cJSON *oauth_sign_in(const struct route *route)
{
    const cJSON *entry = json_get(route->sign_ins, route->name);
    return str_eq(json_string(entry, "type"), "oauth") ? entry : NULL;
}

static const char *usual_url(const struct route *route)
{
    const struct provider *provider = route->known;
    if (!provider)
        return NULL;
    if (provider->oauth_url && oauth_sign_in(route))
        return provider->oauth_url;
    return str_or(provider->url_variable ? settings_variable(provider->url_variable) : NULL,
                  provider->url);
}

int route_find(const struct harness_request *request, struct route *route, struct error *err)
{
    AUTO_FREE char *data_home = settings_folder(request->home, "XDG_DATA_HOME", ".local/share");
    AUTO_FREE char *sign_in_file = path_join(data_home, "opencode/auth.json");
    route->sign_in_file = path_resolve(sign_in_file);
    /* opencode, too, takes a file that it cannot read for no sign-in at all. */
    route->sign_ins = settings_read(data_home, route->sign_in_file, NULL);

    AUTO_JSON cJSON *files = read_files(request->home, err);
    if (!files)
        return -1;
    const char *own_model = NULL;
    const cJSON *file;
    cJSON_ArrayForEach (file, files)
        own_model = str_or(json_string(file, "model"), own_model);
    if (request->model || own_model)
        route->model = request->model ? str_dup(request->model) : expand(own_model, NULL);
    if (choose_provider(route, err) < 0)
        return -1;
    if (!route->name)
        return 0;

    route->settings = cJSON_CreateArray();
    cJSON_ArrayForEach (file, files) {
        const cJSON *block = json_get(json_get(file, "provider"), route->name);
        if (block)
            cJSON_AddItemToArray(route->settings, cJSON_Duplicate(block, true));
    }
    route->url = option(route, "baseURL");
    if (!route->url)
        route->url = str_dup(usual_url(route));
    return 0;
}

static int check_sign_in(const struct route *route, struct error *err)
{
    /* In milliseconds; 0 for a token that does not expire. */
    double expires = json_number(oauth_sign_in(route), "expires", 0);
    if (expires > 0 && expires / 1000 < (double)time(NULL) + SIGN_IN_MARGIN_S) {
        error_set(err, "the %s sign-in in %s has expired or is about to, and " ROUTE_CANNOT_REFRESH,
                  route->name, route->sign_in_file);
        return error_fix(err, "sign in with an API key instead: opencode auth login");
    }
    AUTO_FREE char *own_key = option(route, "apiKey");
    /* Another address for a provider may want no key, or take it in a header. */
    if (!route->known || route->known->keyless || !str_eq(route->url, route->known->url) ||
        endpoint_is_local(route->url) || key_variable(route->known) || own_key ||
        json_get(route->sign_ins, route->name))
        return 0;
    error_set(err, "opencode has no key for %s", route->name);
    if (!route->known->keys[0])
        return error_fix(err, "run opencode auth login");
    return error_fix(err, "export %s, or run opencode auth login", route->known->keys[0]);
}

int route_sign_in(const struct route *route, struct strv *env, struct error *err)
{
    if (!route->name) {
        error_set(err, "opencode has no model, and no provider's key is set");
        return error_fix(err, "set runner.opencode.model to provider/model in "
                              "~/.abcd.noindex/config.json, and export that provider's key");
    }
    if (check_sign_in(route, err) < 0)
        return -1;

    const char *usual[] = {key_variable(route->known),
                           route->known ? route->known->url_variable : NULL};
    for (size_t i = 0; i < COUNT(usual); i++)
        if (usual[i])
            env_set(env, usual[i], settings_variable(usual[i]));
    AUTO_FREE char *settings = json_print_line(route->settings);
    AUTO_FREE char *expanded = expand(settings, env);
    return route->url ? endpoint_check(route->url, err) : 0;
}
