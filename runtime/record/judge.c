#include "record/judge.h"

#include "base/text.h"

const char *const state_names[] = {"unreviewed", "approved", "rejected",  "undecided",
                                   "stale",      "running",  "interview", "blocked",
                                   "landed",     "empty",    "unjudged"};

static const char *const review_roles[] = {"reviewer", "auditor", NULL};

bool judge_is_review(const char *role)
{
    return str_in(role, review_roles);
}

bool judge_passed(const struct entry *entry)
{
    return entry->result.outcome == OUTCOME_OK &&
           (!judge_is_review(entry->role) || entry->receipt.verdict == VERDICT_APPROVE);
}

/* The last launch of this role; for NULL, the last that left a head. */
static const struct entry *last_launch(const struct record *record, const char *role)
{
    const struct entry *found = NULL;
    LIST_EACH (entry, record->launches)
        if (role ? str_eq(entry->role, role) : entry->findings.head && !entry->clean)
            found = entry;
    return found;
}

static const struct landing *last_landing(const struct record *record, const char *head)
{
    const struct landing *found = NULL;
    LIST_EACH (landing, record->landings)
        if (str_eq(landing->head, head))
            found = landing;
    return found;
}

const char *judge_unsigned(const struct record *record, const char *head)
{
    LIST_EACH (landing, record->landings)
        if (str_eq(landing->head, head))
            return str_or(landing->unsigned_head, head);
    return head;
}

bool judge_landed(const struct record *record, const char *head)
{
    const struct landing *landing = last_landing(record, head);
    return landing && landing->done;
}

bool judge_pushed(const struct record *record, const char *head)
{
    LIST_EACH (landing, record->landings)
        if (str_eq(landing->head, head) && landing->remote)
            return true;
    return false;
}

static bool left_head(const struct record *record, const struct entry *entry, const char *head)
{
    return entry &&
           str_eq(judge_unsigned(record, entry->findings.head), judge_unsigned(record, head));
}

bool judge_is_as_left(const struct record *record, const char *head)
{
    const struct entry *entry = last_launch(record, NULL);
    return entry ? left_head(record, entry, head) : str_eq(head, record->lane.base);
}

static bool is_awaited(const struct record *record, const char *role)
{
    return strv_has(&record->reviews_asked, role) && !last_launch(record, role);
}

enum lane_state judge_review(const struct record *record, const char *head)
{
    enum lane_state review = STATE_UNREVIEWED;
    for (const char *const *role = review_roles; *role; role++) {
        const struct entry *entry = last_launch(record, *role);
        if (is_awaited(record, *role) && !str_eq(head, record->lane.base))
            review = STATE_UNDECIDED;
        if (!entry)
            continue;
        if (entry->receipt.verdict == VERDICT_REJECT)
            return STATE_REJECTED;
        if (entry->receipt.verdict == VERDICT_NONE)
            review = STATE_UNDECIDED;
        else if (!left_head(record, entry, head))
            review = STATE_STALE;
        else if (review == STATE_UNREVIEWED)
            review = STATE_APPROVED;
    }
    return review;
}

static int refuse_blockers(const struct record *record, const struct strv *accepted,
                           struct error *err)
{
    AUTO_BUF struct buf list = {0};
    AUTO_BUF struct buf flags = {0};
    LIST_EACH (blocker, record->blockers) {
        const char *id = str_or(blocker->id, "?");
        if (strv_has(accepted, id) || strv_has(accepted, blocker->kind))
            continue;
        AUTO_FREE char *word = text_shell_word(id);
        AUTO_FREE char *detail =
            (str_eq(id, "check") ? text_escape_lines : text_escape)(str_or(blocker->detail, ""));
        buf_addf(&list, "\n%s: %s", id, detail);
        buf_addf(&flags, " --accept %s", word);
    }
    if (!list.len)
        return 0;
    error_set(err, "it has blockers%s", list.data);
    return error_fix(err, "look at each; to land all the same: abcd-fence land %s%s",
                     record->lane.name, flags.data);
}

static int refuse_review(const struct record *record, enum lane_state review, struct error *err)
{
    AUTO_BUF struct buf roles = {0};
    const char *undecided = "its last review ended without a verdict";
    for (const char *const *role = review_roles; *role; role++) {
        if (is_awaited(record, *role))
            undecided = "a review of it was asked for, and has not run";
        if (is_awaited(record, *role) || last_launch(record, *role))
            buf_addf(&roles, " --role %s", *role);
    }
    error_set(err, "%s",
              review == STATE_REJECTED ? "its review rejected it"
              : review == STATE_STALE  ? "its head is not the one that its review approved"
                                       : undecided);
    return error_fix(err, "abcd-fence run --lane %s%s%s PROMPT", record->lane.name,
                     review == STATE_REJECTED ? " --role implementer" : "", buf_text(&roles));
}

int judge_landing(const struct record *record, const char *head, const struct strv *accepted,
                  struct error *err)
{
    const struct lane *lane = &record->lane;
    const struct entry *entry = last_launch(record, NULL);
    enum lane_state review = judge_review(record, head);
    if (lane->kind == LANE_INTERVIEW)
        return error_set(err, "it is an interview, which has no branch");
    if (record_unsettled(record))
        return error_set(err, "a launch is running in it");
    if (!head)
        return error_set(err, "its branch, %s, is gone", lane->worktree.branch);
    if (refuse_blockers(record, accepted, err) < 0)
        return -1;
    if (review != STATE_APPROVED && review != STATE_UNREVIEWED)
        return refuse_review(record, review, err);
    if (review == STATE_UNREVIEWED && !left_head(record, entry, head)) {
        error_set(err, "%s",
                  entry ? "its head is not the one that its last launch left"
                        : "it has no record of a launch");
        return error_fix(err, "have it judged: abcd-fence run --lane %s --role reviewer PROMPT",
                         lane->name);
    }
    return str_eq(head, lane->base) && !lane->adopted ? error_set(err, "it has no commits") : 0;
}

enum lane_state judge_state(const struct record *record, const char *head)
{
    if (record_unsettled(record))
        return STATE_RUNNING;
    if (record->lane.kind == LANE_INTERVIEW)
        return STATE_INTERVIEW;
    if (record->blockers.len)
        return STATE_BLOCKED;
    if (judge_landed(record, head))
        return STATE_LANDED;
    enum lane_state review = judge_review(record, head);
    if (review != STATE_UNREVIEWED || judge_landing(record, head, NULL, NULL) == 0)
        return review;
    return str_eq(head, record->lane.base) ? STATE_EMPTY : STATE_UNJUDGED;
}
