/* Reading the person's own settings for a harness, outside the fence. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "harness/internal.h"

enum {
    SETTINGS_MAX = 4 << 20,
    TIMER_MAX_MS = 2000000000, /* past 2^31, a JavaScript timer fires at once */
};

const char *settings_variable(const char *name)
{
    return str_or(getenv(name), NULL);
}

char *settings_folder(const char *home, const char *variable, const char *fallback)
{
    /* A relative one would lead into whichever folder we were started in: a lane, perhaps. */
    const char *own = settings_variable(variable);
    AUTO_FREE char *path = path_join(home, str_starts(own, "/") ? own : fallback);
    return path_resolve(path);
}

static size_t comment_length(const char *at)
{
    if (str_starts(at, "//"))
        return strcspn(at, "\n");
    const char *end = str_starts(at, "/*") ? strstr(at + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - at) : 0;
}

/* Turns comments and trailing commas into spaces, so that every line keeps its number. */
static void blank_extensions(char *at)
{
    char *comma = NULL;
    for (bool quoted = false; *at; at++) {
        for (size_t i = quoted ? 0 : comment_length(at); i-- > 0;)
            at[i] = at[i] == '\n' ? '\n' : ' ';
        if (strchr(" \t\r\n", *at))
            continue;
        if (comma && (*at == '}' || *at == ']'))
            *comma = ' ';
        comma = !quoted && *at == ',' ? at : NULL;
        if (*at == '"')
            quoted = !quoted;
        else if (*at == '\\' && at[1])
            at++;
    }
}

cJSON *settings_read(const char *folder, const char *name, struct error *err)
{
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_BUF struct buf text = {0};
    AUTO_ERROR struct error cause = {0};
    if (file_read_text(path, SETTINGS_MAX, &text, &cause) < 0 && cause.code != ENOENT) {
        error_move(err, &cause);
        return NULL;
    }
    if (text.len)
        blank_extensions(text.data);
    if (strspn(buf_text(&text), " \t\r\n") == text.len)
        return cJSON_CreateObject();

    AUTO_JSON cJSON *json = json_parse(text.data, text.len, err);
    if (cJSON_IsObject(json))
        return STEAL(json);
    if (json)
        error_set(err, "it is not a JSON object");
    error_wrap(err, "%s", path);
    error_fix(err, "correct that file: it says which model to reach, and how");
    return NULL;
}

const char *settings_value(const cJSON *variables, const char *name)
{
    return str_or(settings_variable(name), str_or(json_string(variables, name), NULL));
}

void settings_add_secret(struct strv *secrets, const char *value)
{
    AUTO_FREE char *secret = str_trim(str_dup(str_or(value, "")));
    if (*secret)
        strv_add(secrets, secret);
}

void settings_set_timeout(const struct harness_request *request, const char *name, struct strv *env)
{
    bool within = request->timeout_ms > 0 && request->timeout_ms < TIMER_MAX_MS;
    AUTO_FREE char *ms = str_format("%lld", within ? request->timeout_ms : TIMER_MAX_MS);
    env_set(env, name, ms);
}
