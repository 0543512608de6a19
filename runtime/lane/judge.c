#include "lane/judge.h"

#include "base/text.h"

static const char *const review_roles[] = {"reviewer", "auditor", NULL};

bool judge_is_review(const char *role)
{
    return str_in(role, review_roles);
}

/* The last entry of the record's `list` whose `key` is `value`, or is there at all for NULL. */
static const cJSON *last(const struct lane *lane, const char *list, const char *key,
                         const char *value)
{
    const cJSON *entries = json_get(lane->record, list);
    const cJSON *entry, *found = NULL;
    cJSON_ArrayForEach (entry, entries)
        if (value ? str_eq(json_string(entry, key), value) : json_get(entry, key) != NULL)
            found = entry;
    return found;
}

const char *judge_unsigned(const struct lane *lane, const char *head)
{
    const cJSON *landings = json_get(lane->record, "landings");
    const cJSON *landing;
    cJSON_ArrayForEach (landing, landings)
        if (str_eq(json_string(landing, "head"), head))
            return str_or(json_string(landing, "unsigned_head"), head);
    return head;
}

bool judge_landed(const struct lane *lane, const char *head)
{
    return head && json_true(last(lane, "landings", "head", head), "done");
}

bool judge_pushed(const struct lane *lane, const char *head)
{
    const cJSON *landings = json_get(lane->record, "landings");
    const cJSON *landing;
    cJSON_ArrayForEach (landing, landings)
        if (str_eq(json_string(landing, "head"), head) && json_string(landing, "remote"))
            return true;
    return false;
}

bool judge_knows(const struct lane *lane, const char *head)
{
    return str_eq(head, lane->base) || last(lane, "launches", "head", head) ||
           last(lane, "landings", "head", head);
}

static bool left_head(const struct lane *lane, const cJSON *launch, const char *head)
{
    return str_eq(judge_unsigned(lane, json_string(launch, "head")), judge_unsigned(lane, head));
}

const char *judge_review(const struct lane *lane, const char *head)
{
    const char *review = "unreviewed";
    for (const char *const *role = review_roles; *role; role++) {
        const cJSON *launch = last(lane, "launches", "role", *role);
        const char *verdict = json_string(launch, "verdict");
        if (str_eq(verdict, "reject"))
            return "rejected";
        if (!launch)
            continue;
        if (!verdict)
            review = "undecided";
        else if (!left_head(lane, launch, head))
            review = "stale";
        else if (str_eq(review, "unreviewed"))
            review = "approved";
    }
    return review;
}

static int refuse_blockers(const struct lane *lane, const struct strv *accepted, struct error *err)
{
    AUTO_BUF struct buf list = {0};
    AUTO_BUF struct buf flags = {0};
    const cJSON *blockers = json_get(lane->record, "blockers");
    const cJSON *blocker;
    cJSON_ArrayForEach (blocker, blockers) {
        const char *id = str_or(json_string(blocker, "id"), "?");
        if (strv_has(accepted, id) || strv_has(accepted, json_string(blocker, "kind")))
            continue;
        AUTO_FREE char *word = text_shell_word(id);
        AUTO_FREE char *detail = text_escape(str_or(json_string(blocker, "detail"), ""));
        buf_addf(&list, "\n%s: %s", id, detail);
        buf_addf(&flags, " --accept %s", word);
    }
    if (!list.len)
        return 0;
    error_set(err, "it has blockers%s", list.data);
    return error_fix(err, "look at each; to land all the same: abcd-fence land %s%s", lane->name,
                     flags.data);
}

static int refuse_review(const struct lane *lane, const char *review, struct error *err)
{
    AUTO_BUF struct buf roles = {0};
    for (const char *const *role = review_roles; *role; role++)
        if (last(lane, "launches", "role", *role))
            buf_addf(&roles, " --role %s", *role);
    bool rejected = str_eq(review, "rejected");
    error_set(err, "%s",
              rejected                  ? "its review rejected it"
              : str_eq(review, "stale") ? "its head is not the one that its review approved"
                                        : "its last review ended without a verdict");
    return error_fix(err, "abcd-fence run --lane %s%s%s PROMPT", lane->name,
                     rejected ? " --role implementer" : "", buf_text(&roles));
}

int judge_landing(const struct lane *lane, const char *head, const struct strv *accepted,
                  struct error *err)
{
    const cJSON *launch = last(lane, "launches", "head", NULL);
    const char *review = judge_review(lane, head);
    if (lane->kind == LANE_INTERVIEW)
        return error_set(err, "it is an interview, which has no branch");
    if (lane_unsettled(lane))
        return error_set(err, "a launch is running in it");
    if (!head)
        return error_set(err, "its branch, %s, is gone", lane->branch);
    if (refuse_blockers(lane, accepted, err) < 0)
        return -1;
    if (!str_in(review, STR_LIST("approved", "unreviewed")))
        return refuse_review(lane, review, err);
    if (str_eq(review, "unreviewed") && !left_head(lane, launch, head)) {
        error_set(err, "%s",
                  launch ? "its head is not the one that its last launch left"
                         : "it has no record of a launch");
        return error_fix(err, "have it judged: abcd-fence run --lane %s --role reviewer PROMPT",
                         lane->name);
    }
    return str_eq(head, lane->base) && !lane->adopted ? error_set(err, "it has no commits") : 0;
}
