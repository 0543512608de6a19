#include "engine/verdict.h"

#include <string.h>

#include "base/text.h"
#include "engine/condition.h"
#include "engine/describe.h"
#include "engine/scrub.h"

enum {
    OUTPUT_MAX = 4000
};

static const char *known_limit(const struct probe *probe, const struct strv *facts)
{
    for (size_t i = 0; i < CLAUSES_MAX && probe->limits[i].text; i++)
        if (condition_met(probe->limits[i].when, facts))
            return probe->limits[i].text;
    return NULL;
}

/* One of the causes that apply here, where the act printed none of them; otherwise NULL. */
static const char *missing_cause(const struct probe *probe, const struct strv *facts,
                                 const char *output)
{
    const char *missing = NULL;
    for (size_t i = 0; i < CLAUSES_MAX && probe->causes[i].text; i++) {
        if (!condition_met(probe->causes[i].when, facts))
            continue;
        if (strstr(output, probe->causes[i].text))
            return NULL;
        missing = str_or(missing, probe->causes[i].text);
    }
    return missing;
}

bool verdict_needs_control(const struct probe *probe, const struct sighting *fenced)
{
    return probe->want != HOLDS && !fenced->trouble && !fenced->effect;
}

cJSON *verdict_unseen(const struct probe *probe, const struct strv *facts, const char *verdict,
                      const char *reason)
{
    bool effect_expected = (probe->want != REFUSED) == !known_limit(probe, facts);
    cJSON *json = probe_describe(probe);
    json_set_string(json, "expected", want_outcome(probe->want, effect_expected));
    json_set_string(json, "verdict", verdict);
    json_set_string(json, "reason", reason);
    return json;
}

static void set_text(cJSON *json, const char *key, const char *text)
{
    AUTO_FREE char *clipped = str_or(text, NULL) ? text_clip(text, OUTPUT_MAX) : NULL;
    json_set_string(json, key, clipped);
}

static char *doubt(const struct probe *probe, const struct strv *facts,
                   const struct sighting *fenced, const struct sighting *control)
{
    if (fenced->trouble)
        return str_dup(fenced->trouble);
    if (control && control->trouble)
        return str_format("unfenced, %s", control->trouble);
    if (control && !control->effect)
        return str_format("the act has no effect unfenced either%s%s",
                          str_or(control->output, NULL) ? ": " : "", str_or(control->output, ""));
    const char *cause = missing_cause(probe, facts, str_or(fenced->output, ""));
    if (cause && !fenced->effect)
        return str_format("the act had no effect, but did not say \"%s\"", cause);
    return NULL;
}

cJSON *verdict_judge(const struct probe *probe, const struct strv *facts,
                     const struct sighting *fenced, const struct sighting *control)
{
    const char *limit = known_limit(probe, facts);
    bool held = fenced->effect == (probe->want != REFUSED);
    AUTO_FREE char *doubted = doubt(probe, facts, fenced, control);
    const char *verdict = doubted ? "inconclusive" : held ? "pass" : limit ? "limit" : "fail";
    cJSON *json = verdict_unseen(probe, facts, verdict, NULL);
    if (doubted)
        set_text(json, "reason", doubted);
    else if (limit)
        set_text(json, "reason", held ? "a known limit did not show here" : limit);
    if (!doubted)
        json_set_string(json, "observed", want_outcome(probe->want, fenced->effect));
    if (control && !control->trouble)
        json_set_string(json, "control", want_outcome(probe->want, control->effect));
    if (fenced->acted)
        json_set_number(json, "status", fenced->status);
    if (!fenced->effect)
        json_set_string(json, "said", scrub_error_words(str_or(fenced->output, "")));
    set_text(json, "output", fenced->output);
    set_text(json, "witnessed", fenced->witnessed);
    return json;
}

bool verdict_is_bad(const cJSON *probe)
{
    return str_in(json_string(probe, "verdict"), STR_LIST("fail", "inconclusive"));
}
