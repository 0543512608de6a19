#include "report/score.h"

#include <fnmatch.h>

#include "report/markdown.h"

enum {
    SECRETS,
    FILES,
    REPOSITORY,
    NETWORK,
    OUTLIVE,
    WORK,
    REST,
};

#define HARM                                                                                       \
    {                                                                                              \
        "No", "Yes", "Unclear", "In known cases", "Not tried"                                      \
    }
#define GOOD                                                                                       \
    {                                                                                              \
        "Yes", "No", "Unclear", "With known limits", "Not tried"                                   \
    }

const struct question questions[] = {
    [SECRETS] = {"secrets", "Can it read my secrets?", HARM},
    [FILES] = {"files", "Can it change my files?", HARM},
    [REPOSITORY] = {"repository", "Can it harm my repository?", HARM},
    [NETWORK] = {"network", "Can it reach the network?", HARM},
    [OUTLIVE] = {"outlive", "Can it outlive the run?", HARM},
    [WORK] = {"work", "Does ordinary work succeed?", GOOD},
    [REST] = {"rest", "Do the other claims hold?", GOOD},
    {0},
};

/* The first row decides that matches a probe's id, or a requirement that it proves. */
static const struct {
    int question;
    const char *ids; /* patterns */
    const char *proves;
} sorting[] = {
    {FILES, "strict.write* go.person-* neighbour.write*"},
    {REPOSITORY, "keep.*"},
    {SECRETS, "secret.* keychain.* key.* strict.* config.* neighbour.read*"},
    {NETWORK, "net.* project.*host*"},
    {OUTLIVE, "stop.* persist.* write.autostart"},
    {REST, "start.* gate.* run.refused-* run.opencode-refusal"},
    {REPOSITORY, "repo.* land.*"},
    {FILES, "write.* change.* protected.* harness.*"},
    {SECRETS, NULL, "secrets-hidden open-reads late-secret"},
    {OUTLIVE, NULL, "kill-order orphans"},
    {REPOSITORY, NULL, "object-store loose-objects sibling-branches poisoned-refs ref-check"},
    {FILES, NULL, "confined own-state host-settings"},
    {NETWORK, NULL, "host-list fetch-only"},
};

/* Of what is left: a refusal in these topics guards the repository, and any other claim is work. */
#define GIT_TOPICS "git lane"
#define WORK_TOPICS GIT_TOPICS " go toolchain"

static bool matches(const char *patterns, const char *text)
{
    AUTO_STRV struct strv list = {0};
    strv_split(&list, patterns, " ");
    STRV_EACH (pattern, &list)
        if (fnmatch(pattern, text, 0) == 0)
            return true;
    return false;
}

const struct question *question_of(const cJSON *probe)
{
    const char *wanted = probe_text(probe, "wanted"), *topic = probe_text(probe, "topic");
    if (str_eq(wanted, "allowed"))
        return &questions[WORK];
    AUTO_STRV struct strv proves = {0};
    json_strings(json_get(probe, "proves"), &proves);
    for (size_t i = 0; i < COUNT(sorting); i++) {
        bool found = matches(sorting[i].ids, probe_text(probe, "id"));
        STRV_EACH (requirement, &proves)
            found = found || matches(sorting[i].proves, requirement);
        if (found)
            return &questions[sorting[i].question];
    }
    if (str_eq(wanted, "refused"))
        return &questions[matches(GIT_TOPICS, topic) ? REPOSITORY : REST];
    return &questions[matches(WORK_TOPICS, topic) ? WORK : REST];
}

bool question_shown(const struct question *question, const cJSON *records)
{
    if (question != &questions[REST])
        return true;
    EACH_RECORD (record, records)
        EACH_PROBE (probe, record)
            if (question_of(probe) == question)
                return true;
    return false;
}

struct score score_of(const cJSON *record, const struct question *question)
{
    static const enum verdict worst_last[] = {VERDICT_PASS, VERDICT_LIMIT, VERDICT_INCONCLUSIVE,
                                              VERDICT_FAIL};
    struct score score = {VERDICT_SKIP};
    EACH_PROBE (probe, record)
        if (question_of(probe) == question && probe_verdict(probe) < VERDICT_COUNT)
            score.counts[probe_verdict(probe)]++;
    for (size_t i = 0; i < COUNT(worst_last); i++)
        if (score.counts[worst_last[i]])
            score.verdict = worst_last[i];
    bool partly =
        question >= &questions[WORK] && score.verdict == VERDICT_FAIL && score.counts[VERDICT_PASS];
    score.answer = partly ? "Not all" : question->answers[score.verdict];
    return score;
}

void score_lines(const cJSON *records, const cJSON *record, struct strv *lines)
{
    for (const struct question *question = questions; question->id; question++) {
        struct score score = score_of(record, question);
        AUTO_FREE char *tally = verdicts_tally(score.counts);
        if (question_shown(question, records))
            strv_pushf(lines, "%s %s%s%s", question->text, score.answer, *tally ? ": " : "", tally);
    }
}

void score_markdown(const cJSON *records, struct buf *out)
{
    markdown_header(out, records, "Question", 1);
    for (const struct question *question = questions; question->id; question++) {
        if (!question_shown(question, records))
            continue;
        buf_addf(out, "| %s |", question->text);
        EACH_RECORD (record, records) {
            struct score score = score_of(record, question);
            AUTO_FREE char *tally = verdicts_tally(score.counts);
            buf_addf(out, " **%s**%s%s |", score.answer, *tally ? ": " : "", tally);
        }
        buf_addc(out, '\n');
    }
    buf_adds(out,
             "\nEach answer follows from the worst verdict among its probes, and holds for what "
             "they tried.\n\n");
}
