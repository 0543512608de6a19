#include "engine/batch.h"

#include "base/os.h"
#include "base/signals.h"
#include "engine/verdict.h"

struct sightings {
    struct sighting of[BATCH_MAX];
};

static void sightings_free(struct sightings *sightings)
{
    for (size_t i = 0; i < BATCH_MAX; i++)
        sighting_free(&sightings->of[i]);
}

/*
 * Probes of one group share a first control. A token or a secret can come only from its own act, so
 * those that watch for one cannot be credited with a neighbour's effect.
 */
enum group {
    BY_ITSELF,
    BY_TOKEN,
    BY_CLAIM,
};

static enum group control_group(const struct probe *probe)
{
    if (probe->control)
        return BY_ITSELF;
    if (probe->want == HOLDS)
        return BY_CLAIM;
    return probe->watch == WATCH_MARKS || probe->watch == WATCH_REVEALS ? BY_TOKEN : BY_ITSELF;
}

/* Keeps only the controls that show what they should: the rest get a world of their own. */
static void control_together(const struct lab *lab, const struct batch *batch, enum group group,
                             bool *pending, struct sightings *controls)
{
    AUTO(sightings_free) struct sightings seen = {0};
    struct batch shared = {0};
    size_t places[BATCH_MAX];
    for (size_t i = 0; i < batch->count; i++)
        if (pending[i] && control_group(batch->probes[i]) == group) {
            places[shared.count] = i;
            shared.probes[shared.count++] = batch->probes[i];
        }
    if (shared.count < 2 || signals_stop())
        return;
    experiment_run(lab, shared.probes, shared.count, (struct setup){.unfenced = true}, seen.of);
    for (size_t i = 0; i < shared.count; i++)
        if (verdict_control_shows(shared.probes[i], &seen.of[i])) {
            controls->of[places[i]] = seen.of[i];
            seen.of[i] = (struct sighting){0};
            pending[places[i]] = false;
        }
}

static bool is_unexplained(const cJSON *result)
{
    return str_eq(json_string(result, "verdict"), "fail");
}

/*
 * Runs the batch again without some of the person's settings. A probe that failed, and whose claim
 * is true now, shows what they chose, not a fault.
 */
static void excuse(const struct lab *lab, const struct batch *batch, const struct strv *without,
                   bool opens, cJSON *results)
{
    AUTO(sightings_free) struct sightings seen = {0};
    bool ran = false;
    for (size_t i = 0; i < batch->count && !signals_stop(); i++) {
        const struct probe *probe = batch->probes[i];
        cJSON *result = cJSON_GetArrayItem(results, (int)i);
        if (!is_unexplained(result) || (probe->want == REFUSED && !opens))
            continue;
        if (!ran)
            experiment_run(lab, batch->probes, batch->count, (struct setup){.without = without},
                           seen.of);
        ran = true;
        if (!seen.of[i].trouble && seen.of[i].effect == (probe->want != REFUSED))
            verdict_excuse(result, without);
    }
}

/* Each setting alone; then all that open, since two may open the same thing. */
static void trace_to_settings(const struct lab *lab, const struct batch *batch, cJSON *results)
{
    const struct personal *personal = &lab->subject->personal;
    AUTO_STRV struct strv opening = {0};
    for (const struct choice *it = personal->choices; it < personal->choices + personal->count;
         it++) {
        AUTO_STRV struct strv alone = {0};
        strv_push(&alone, it->name);
        excuse(lab, batch, &alone, it->opens, results);
        if (it->opens)
            strv_push(&opening, it->name);
    }
    if (opening.len > 1)
        excuse(lab, batch, &opening, true, results);
}

cJSON *batch_run(const struct lab *lab, const struct batch *batch)
{
    AUTO(sightings_free) struct sightings fenced = {0}, controls = {0};
    bool pending[BATCH_MAX] = {0};
    long long start = os_now_ms();
    experiment_run(lab, batch->probes, batch->count, (struct setup){0}, fenced.of);
    for (size_t i = 0; i < batch->count; i++)
        pending[i] = verdict_needs_control(batch->probes[i], &fenced.of[i]);
    control_together(lab, batch, BY_TOKEN, pending, &controls);
    control_together(lab, batch, BY_CLAIM, pending, &controls);
    long long share = (os_now_ms() - start) / (long long)(batch->count ? batch->count : 1);

    cJSON *results = cJSON_CreateArray();
    for (size_t i = 0; i < batch->count; i++) {
        const struct probe *probe = batch->probes[i];
        start = os_now_ms();
        if (pending[i] && !signals_stop())
            experiment_run(lab, &probe, 1, (struct setup){.unfenced = true}, &controls.of[i]);
        bool controlled = verdict_needs_control(probe, &fenced.of[i]);
        cJSON *result = verdict_judge(probe, &lab->subject->facts, &fenced.of[i],
                                      controlled ? &controls.of[i] : NULL);
        json_set_number(result, "seconds", (double)(share + os_now_ms() - start) / 1000);
        cJSON_AddItemToArray(results, result);
    }
    trace_to_settings(lab, batch, results);
    return results;
}
