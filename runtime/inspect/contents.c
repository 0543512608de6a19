#include "inspect/contents.h"

#include "inspect/later.h"
#include "inspect/leaks.h"

int contents_inspect(const struct repo *repo, const struct strv *commits,
                     const struct concerns *concerns, struct findings *findings, struct error *err)
{
    AUTO_CHANGES change_list changes = {0};
    /* Secrets come first, since one in a file's name is masked before any finding quotes it. */
    if (changes_list(repo, commits, &changes, err) < 0 ||
        leaks_check(repo, commits, concerns->credentials, &changes, findings, err) < 0)
        return -1;
    LIST_EACH (change, changes) {
        if (change->new.mode && strv_search(concerns->included, change->path))
            blockers_blame(&findings->blockers, "secret", change->path, change->commit,
                           "it was copied in by .worktreeinclude");
        if (change->new.mode == MODE_SUBMODULE)
            blockers_blame(&findings->blockers, "nested", change->path, change->commit,
                           "a submodule is added or moved");
    }
    return later_check(repo, &changes, concerns->protected_names, findings, err);
}
