/* The mutants of what commits may hold. */
#include "base/text.h"
#include "inspect/later.h"
#include "inspect/leaks.h"
#include "mutant.h"

WRAP(later_check);
WRAP(leaks_check);
WRAP(text_fold);

int __wrap_later_check(const struct repo *repo, const change_list *changes,
                       const char *const *protected_names, struct findings *findings,
                       struct error *err)
{
    return skipped("runs-later")
               ? 0
               : __real_later_check(repo, changes, protected_names, findings, err);
}

int __wrap_leaks_check(const struct repo *repo, const struct strv *commits,
                       const struct strv *credentials, change_list *changes,
                       struct findings *findings, struct error *err)
{
    return skipped("last-net")
               ? 0
               : __real_leaks_check(repo, commits, credentials, changes, findings, err);
}

char *__wrap_text_fold(const char *name)
{
    return skipped("folding") ? str_lower(str_dup(name)) : __real_text_fold(name);
}
