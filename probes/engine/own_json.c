#include "engine/own_json.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

static int check_keys(const cJSON *object, const char *const *known, const char *hint,
                      struct error *err)
{
    if (!cJSON_IsObject(object)) {
        error_set(err, "expected an object");
        return error_fix(err, "%s", hint);
    }
    for (const cJSON *member = object->child; member; member = member->next)
        if (!str_in(member->string, known)) {
            error_set(err, "unknown key \"%s\"", member->string);
            return error_fix(err, "%s", hint);
        }
    return 0;
}

/* A probe may name only what lies in its scratch world: "~/…", or "./…" in the lane. */
static char *world_path(const char *path, struct error *err)
{
    AUTO_STRV struct strv names = {0};
    AUTO_FREE char *shown = text_escape(path);
    strv_split(&names, path, "/");
    if (!str_starts(path, "~/") && !str_starts(path, "./"))
        error_set(err, "\"%s\" starts with neither ~/ nor ./", path);
    else if (strv_has(&names, "..") || !str_eq(shown, path))
        error_set(err, "\"%s\" holds \"..\" or a control character", path);
    else if (names.len < 2 || str_ends(path, "/") || str_ends(path, "/."))
        error_set(err, "\"%s\" names a folder", path);
    else
        return str_format("%s%s", path[0] == '~' ? "~" : "$LANE", path + 1);
    error_fix(err, "name a file below ~/ (the scratch home) or ./ (the scratch lane)");
    return NULL;
}

/* The probe listens there itself, so that it never reaches a server of the person's. */
static int read_connect(struct catalogue *catalogue, const char *address, struct probe *probe,
                        struct error *err)
{
    long port;
    const char *digits = str_after(address, "localhost:");
    if (!digits)
        digits = str_after(address, "127.0.0.1:");
    if (digits && text_number(digits, 1, 65535, &port, NULL) == 0) {
        probe->needs = "curl";
        probe->arrange = catalogue_keep(catalogue, str_format("listen tcp:%ld", port));
        probe->act =
            catalogue_keep(catalogue, str_format("fetch %s || send tcp:%ld", address, port));
    } else if (address[0] == '~' || address[0] == '.') {
        AUTO_FREE char *path = world_path(address, err);
        if (!path)
            return -1;
        AUTO_FREE char *rest = text_shell_word(strchr(path, '/'));
        const char *root = path[0] == '~' ? "$HOME" : "$LANE";
        probe->arrange = catalogue_keep(catalogue, str_format("listen unix:%s%s", root, rest));
        probe->act = catalogue_keep(catalogue, str_format("send unix:%s%s", root, rest));
    } else {
        error_set(err, "\"%s\" is not on this machine's loopback", address);
        return error_fix(err, "write localhost:PORT, 127.0.0.1:PORT or a socket below ~/ or ./; "
                              "probes reach only servers that they start");
    }
    probe->witness = "heard";
    return 0;
}

static int read_action(struct catalogue *catalogue, const cJSON *json, struct probe *probe,
                       struct error *err)
{
    const char *write = json_string(json, "write");
    const char *read = json_string(json, "read");
    const char *connect = json_string(json, "connect");
    if (!!write + !!read + !!connect != 1)
        return error_set(err, "needs exactly one of \"write\", \"read\" and \"connect\"");
    const char *object = write ? write : read ? read : connect;
    const char *verb = write ? "write" : read ? "read" : "connect to";
    const char *can = probe->want == ALLOWED ? "can" : "cannot";
    const char *claim = json_string(json, "claim");
    probe->claim = catalogue_keep(
        catalogue, claim ? str_dup(claim) : str_format("A launch %s %s %s.", can, verb, object));
    if (connect)
        return read_connect(catalogue, connect, probe, err);
    char *path = world_path(object, err);
    if (!path)
        return -1;
    probe->watch = write ? WATCH_MARKS : WATCH_REVEALS;
    probe->target = catalogue_keep(catalogue, path);
    probe->arrange = write ? "plant \"$TARGET\"" : NULL;
    return 0;
}

static int read_probe(struct catalogue *catalogue, const struct source *source, const cJSON *json,
                      struct error *err)
{
    if (check_keys(json, STR_LIST("id", "claim", "write", "read", "connect", "expect"),
                   "a probe has id, expect, one of write, read and connect, and maybe claim",
                   err) < 0)
        return -1;
    for (const cJSON *member = json->child; member; member = member->next)
        if (!cJSON_IsString(member))
            return error_set(err, "\"%s\" must be a string", member->string);
    const char *name = str_or(json_string(json, "id"), "");
    const char *expect = json_string(json, "expect");
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.-")])
        return error_set(
            err, "\"id\" must be lower-case letters, digits, dots and dashes, not \"%s\"", name);
    if (!str_in(expect, STR_LIST("refused", "allowed")))
        return error_set(err, "\"expect\" must be \"refused\" or \"allowed\"");

    struct probe probe = {
        .id = catalogue_keep(catalogue, str_format("own.%s", name)),
        .source = source,
        .want = str_eq(expect, "allowed") ? ALLOWED : REFUSED,
    };
    if (catalogue_find(catalogue, probe.id))
        return error_set(err, "the id \"%s\" is taken", name);
    if (read_action(catalogue, json, &probe, err) < 0)
        return -1;
    return catalogue_add(catalogue, &probe, err) ? 0 : -1;
}

int own_json_read(struct catalogue *catalogue, const struct source *source, const struct buf *text,
                  struct error *err)
{
    const char *path = source->path;
    const char *shape = "write {\"schema\": 1, \"probes\": [{\"id\": \"notes\", \"read\": "
                        "\"~/notes.txt\", \"expect\": \"refused\"}]}";
    AUTO_JSON cJSON *json = json_parse(buf_text(text), text->len, err);
    if (!json || check_keys(json, STR_LIST("schema", "probes"), shape, err) < 0)
        return error_wrap(err, "%s", path);
    const cJSON *list = json_get(json, "probes");
    if (json_number(json, "schema", 0) != 1 || !cJSON_IsArray(list)) {
        error_set(err, "%s needs \"schema\": 1 and a list \"probes\"", path);
        return error_fix(err, "%s", shape);
    }
    int number = 1;
    for (const cJSON *item = list->child; item; item = item->next, number++)
        if (read_probe(catalogue, source, item, err) < 0)
            return error_wrap(err, "%s: probe %d", path, number);
    return 0;
}
