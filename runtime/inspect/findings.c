#include "inspect/findings.h"

#include <stdlib.h>

#include "base/text.h"

enum {
    BLOCKERS_MAX = 200
};

static void add(blocker_list *blockers, const struct blocker *blocker)
{
    bool surplus = blockers->len >= BLOCKERS_MAX && !str_eq(blocker->id, blocker->kind);
    AUTO_FREE char *id = surplus ? str_format("%s:and-more", blocker->kind) : str_dup(blocker->id);
    LIST_EACH (known, *blockers)
        if (str_eq(known->id, id))
            return;
    *LIST_ADD(*blockers) = (struct blocker){STEAL(id), str_dup(blocker->kind),
                                            str_dup(blocker->detail), blocker->launch};
}

void findings_block(struct findings *findings, const char *kind, const char *subject,
                    const char *format, ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *detail = str_vformat(format, args);
    va_end(args);
    AUTO_FREE char *name = subject ? str_format("%s:%s", kind, subject) : str_dup(kind);
    AUTO_FREE char *id = text_escape(name);
    AUTO_FREE char *own_kind = str_dup(kind);
    add(&findings->blockers, &(struct blocker){id, own_kind, detail});
}

void blockers_move(blocker_list *to, blocker_list *from, int launch)
{
    LIST_EACH (blocker, *from) {
        blocker->launch = launch;
        add(to, blocker);
    }
    blockers_free(from);
}

void blockers_free(blocker_list *blockers)
{
    LIST_EACH (blocker, *blockers) {
        free(blocker->id);
        free(blocker->kind);
        free(blocker->detail);
    }
    free(blockers->items);
    *blockers = (blocker_list){0};
}

void findings_free(struct findings *findings)
{
    LIST_EACH (commit, findings->commits) {
        free(commit->id);
        free(commit->subject);
    }
    LIST_EACH (move, findings->moves) {
        free(move->ref);
        free(move->old);
        free(move->new);
    }
    free(findings->head_before);
    free(findings->head);
    free(findings->commits.items);
    free(findings->moves.items);
    blockers_free(&findings->blockers);
    strv_free(&findings->committed_names);
    *findings = (struct findings){0};
}
