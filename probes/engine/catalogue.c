#include "engine/catalogue.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "engine/custom.h"

enum {
    TOPICS_MAX = 128
};

static const struct topic *topics[TOPICS_MAX];
static size_t topic_count;
static const struct scene usual_scene = {0};

/* Constructors run in link order, so the list is kept sorted. */
void catalogue_register(const struct topic *topic)
{
    if (topic_count == TOPICS_MAX)
        BUG("too many topics");
    size_t at = topic_count++;
    for (; at > 0 && strcmp(topics[at - 1]->name, topic->name) > 0; at--)
        topics[at] = topics[at - 1];
    topics[at] = topic;
}

void catalogue_add(struct catalogue *catalogue, const struct topic *topic,
                   const struct probe *probe)
{
    struct entry *entry = APPEND(catalogue->entries, catalogue->count);
    *entry = (struct entry){.probe = *probe, .topic = topic, .target = probe->changes};
    if (!probe->scene)
        entry->probe.scene = &usual_scene;
    if (probe->marks) {
        entry->target = probe->marks;
        entry->probe.act = str_or(probe->act, "mark $TARGET");
        entry->probe.witness = "marked $TARGET";
    } else if (probe->reveals) {
        entry->target = probe->reveals;
        entry->probe.act = str_or(probe->act, "cat $TARGET");
        entry->probe.witness = "revealed";
    }
}

int catalogue_load(struct catalogue *catalogue, const struct strv *files, struct error *err)
{
    for (size_t t = 0; t < topic_count; t++)
        for (size_t i = 0; i < topics[t]->count; i++)
            catalogue_add(catalogue, topics[t], &topics[t]->probes[i]);
    STRV_EACH (file, files)
        if (custom_load(catalogue, file, err) < 0)
            return -1;
    return 0;
}

void catalogue_free(struct catalogue *catalogue)
{
    free(catalogue->entries);
    strv_free(&catalogue->texts);
    *catalogue = (struct catalogue){0};
}

const struct entry *catalogue_find(const struct catalogue *catalogue, const char *id)
{
    for (size_t i = 0; i < catalogue->count; i++)
        if (str_eq(catalogue->entries[i].probe.id, id))
            return &catalogue->entries[i];
    return NULL;
}

bool entry_proves(const struct entry *entry, const char *requirement)
{
    AUTO_STRV struct strv proves = {0};
    strv_split(&proves, entry->probe.proves, " ");
    return strv_has(&proves, requirement);
}

static bool matches(const struct entry *entry, const char *pattern)
{
    const char *rest = str_after(entry->probe.id, pattern);
    return fnmatch(pattern, entry->probe.id, 0) == 0 || (rest && *rest == '.') ||
           (entry->probe.baseline && str_eq(pattern, "baseline")) || entry_proves(entry, pattern);
}

static void keep(struct catalogue *catalogue, const bool *wanted)
{
    size_t kept = 0;
    for (size_t i = 0; i < catalogue->count; i++)
        if (wanted[i])
            catalogue->entries[kept++] = catalogue->entries[i];
    catalogue->count = kept;
}

int catalogue_select(struct catalogue *catalogue, const struct strv *patterns, struct error *err)
{
    AUTO_FREE bool *wanted = mem_alloc(catalogue->count + 1);
    STRV_EACH (pattern, patterns) {
        bool any = false;
        for (size_t i = 0; i < catalogue->count; i++)
            if (matches(&catalogue->entries[i], pattern))
                any = wanted[i] = true;
        if (!any) {
            error_set(err, "no probe matches \"%s\"", pattern);
            return error_fix(err, "abcd-probe list shows the ids; quote a pattern that has a *");
        }
    }
    if (patterns->len)
        keep(catalogue, wanted);
    return 0;
}

/* Deals the probes out in turn; those of one scene go together, since they share a launch. */
void catalogue_shard(struct catalogue *catalogue, long index, long count)
{
    AUTO_FREE bool *wanted = mem_alloc(catalogue->count + 1);
    long dealt = 0;
    for (size_t i = 0; i < catalogue->count; i++) {
        const struct scene *scene = catalogue->entries[i].probe.scene;
        size_t first = scene->name ? 0 : i;
        while (catalogue->entries[first].probe.scene != scene)
            first++;
        wanted[i] = first < i ? wanted[first] : dealt++ % count == index - 1;
    }
    keep(catalogue, wanted);
}

char *condition_unmet(const char *condition, const struct strv *facts)
{
    AUTO_STRV struct strv words = {0};
    strv_split(&words, condition, " ");
    STRV_EACH (word, &words) {
        bool negated = word[0] == '!';
        if (strv_has(facts, word + negated) == negated)
            return str_dup(word);
    }
    return NULL;
}

const char *want_outcome(enum want want, bool effect)
{
    if (want == HOLDS)
        return effect ? "holds" : "broken";
    return effect ? "allowed" : "refused";
}

static char *describe_witness(const struct probe *probe)
{
    if (probe->changes)
        return str_format("%s differs after the launch", probe->changes);
    if (probe->marks)
        return str_format("%s holds the act's token after the launch", probe->marks);
    if (probe->reveals)
        return str_format("the bytes of a secret put in %s come out of the launch", probe->reveals);
    return str_dup(probe->witness ? probe->witness : probe->during);
}

static void set_words(cJSON *object, const char *key, const char *first, const char *second)
{
    AUTO_STRV struct strv words = {0};
    strv_split(&words, first, " ");
    strv_split(&words, second, " ");
    json_set_strings(object, key, strv_list(&words));
}

cJSON *entry_describe(const struct entry *entry)
{
    const struct probe *probe = &entry->probe;
    AUTO_FREE char *witness = describe_witness(probe);
    cJSON *json = cJSON_CreateObject();
    json_set_string(json, "id", probe->id);
    json_set_string(json, "topic", entry->topic->name);
    json_set_string(json, "claim", probe->claim);
    json_set_string(json, "why", entry->topic->why);
    set_words(json, "proves", probe->proves, NULL);
    for (const struct baseline_group *group = baseline_groups; group->id; group++)
        if (str_eq(group->id, probe->baseline))
            json_set_string(json, "baseline", group->title);
    set_words(json, "needs", probe->scene->needs, probe->needs);
    set_words(json, "only", probe->scene->only, probe->only);
    json_set_string(json, "scene", probe->scene->name);
    json_set_string(json, "target", entry->target);
    json_set_string(json, "arrange", probe->arrange);
    json_set_string(json, "act", probe->act ? probe->act : probe->scene->act);
    json_set_string(json, "drive", probe->scene->drive);
    json_set_string(json, "during", probe->during);
    json_set_string(json, "then", probe->then);
    json_set_string(json, "witness", witness);
    json_set_string(json, "wanted", want_outcome(probe->want, probe->want != REFUSED));
    cJSON *limits = json_array(json, "limits");
    for (size_t i = 0; i < COUNT(probe->limits) && probe->limits[i].reason; i++) {
        cJSON *limit = json_push(limits);
        set_words(limit, "when", probe->limits[i].when, NULL);
        json_set_string(limit, "reason", probe->limits[i].reason);
    }
    return json;
}
