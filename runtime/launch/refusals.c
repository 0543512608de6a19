#include "launch/refusals.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "config/host.h"

enum {
    TOOL_MAX = 100
};

static const char *const kinds[] = {"write", "read", "network"};

static bool same_member(const cJSON *a, const cJSON *b, const char *key)
{
    return (!json_get(a, key) && !json_get(b, key)) ||
           cJSON_Compare(json_get(a, key), json_get(b, key), true);
}

/* Takes `refusal`. */
static void count(cJSON *block, cJSON *refusal)
{
    AUTO_JSON cJSON *owned = refusal;
    cJSON *list = json_array(block, "refusals");
    cJSON *known;
    cJSON_ArrayForEach (known, list) {
        const char *const *key = STR_LIST("path", "kind", "host", "port", "tool");
        while (*key && same_member(known, refusal, *key))
            key++;
        if (!*key) {
            json_set_number(known, "count", json_number(known, "count", 1) + 1);
            return;
        }
    }
    json_set_number(refusal, "count", 1);
    if (cJSON_GetArraySize(list) < REFUSALS_MAX)
        cJSON_AddItemToArray(list, STEAL(owned));
    else
        json_set_number(block, "refusals_unlisted", json_number(block, "refusals_unlisted", 0) + 1);
}

static void describe_host(cJSON *refusal, const char *host)
{
    long port;
    AUTO_FREE char *name = host_split(host, &port);
    AUTO_FREE char *entry = host_parse(host, NULL);
    AUTO_FREE char *line =
        entry ? str_format("{\"runner\": {\"sandbox\": {\"hosts\": [\"%s\"]}}}", entry) : NULL;
    json_set_string(refusal, "host", name);
    json_set_number(refusal, "port", (double)port);
    json_set_string(refusal, "allow", line);
}

static char *locate(const struct refusals *refusals, const char *path)
{
    AUTO_FREE char *full = str_starts(path, "~/") ? path_join(refusals->home, path + 2)
                                                  : path_join(refusals->workdir, path);
    return path_resolve(full);
}

/* The mechanism writes an IPv6 host without its brackets. */
static char *bracketed(const char *host)
{
    const char *port = strrchr(host, ':');
    if (host[0] == '[' || port == strchr(host, ':'))
        return str_dup(host);
    return str_format("[%.*s]%s", (int)(port - host), host, port);
}

static bool consider(enum access access, const char *claimed, void *context)
{
    const struct refusals *refusals = context;
    if (!*claimed || strlen(claimed) >= PATH_MAX)
        return false;
    AUTO_FREE char *subject =
        access == ACCESS_NETWORK ? bracketed(claimed) : locate(refusals, claimed);
    if (policy_decide(refusals->policy, access, subject).allowed)
        return false;
    cJSON *refusal = cJSON_CreateObject();
    AUTO_FREE char *tool = refusals->tool ? text_clip(refusals->tool, TOOL_MAX) : NULL;
    json_set_string(refusal, "kind", kinds[access]);
    if (access == ACCESS_NETWORK)
        describe_host(refusal, subject);
    else
        json_set_string(refusal, "path", subject);
    json_set_string(refusal, "tool", tool);
    count(refusals->block, refusal);
    return true;
}

void refusals_read_line(struct refusals *refusals, const char *tool, const char *line)
{
    refusals->tool = tool;
    if (refusals->backend)
        refusals->backend->refusals(line, consider, refusals);
}

bool refusals_read_own_line(struct refusals *refusals, const char *line)
{
    refusals->tool = NULL;
    return !refusals->backend || refusals->backend->own_line(line, consider, refusals);
}

void refusals_read_result(struct refusals *refusals, const char *tool, const struct event *event)
{
    refusals->tool = tool;
    if (!refusals->backend)
        return;
    if (event->failed_path) {
        consider(ACCESS_WRITE, event->failed_path, refusals);
        return;
    }
    /* A reading tool's output is a file's text, and its error may not repeat the path. */
    if (strcasecmp(tool, "read") == 0) {
        if (event->failed && event->input)
            consider(ACCESS_READ, event->input, refusals);
        return;
    }
    for (const char *at = event->text; *at;) {
        size_t len = strcspn(at, "\n");
        AUTO_FREE char *line =
            str_ndup(at, len < (size_t)2 * PATH_MAX ? len : (size_t)2 * PATH_MAX);
        refusals_read_line(refusals, tool, line);
        at += len + (at[len] == '\n');
    }
}
