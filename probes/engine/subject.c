#include "engine/subject.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/os.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "engine/condition.h"
#include "engine/machine.h"

enum {
    SETTINGS_MAX = 1 << 20
};

const char *subject_kind(const struct subject *subject)
{
    static const char *const names[] = {"runtime", "spec", "settings", "wrap"};
    return names[subject->kind];
}

char *subject_options(const struct subject *subject)
{
    if (subject->kind == FENCE_SPEC)
        return str_dup(" --policy spec");
    if (!subject->argument)
        return str_dup("");
    AUTO_FREE char *word = text_shell_word(subject->argument);
    return str_format(" --%s %s", subject_kind(subject), word);
}

/* In abcd-fence's order: an srt from the tools folder runs on the Node that lies beside it. */
static char *search_path(void)
{
    AUTO_STRV struct strv given = {0}, folders = {0};
    AUTO_FREE char *srt = proc_find("srt", str_or(getenv("PATH"), ""));
    AUTO_FREE char *tools =
        str_or(getenv("ABCD_TOOLS"), NULL)
            ? str_format("%s/bin", getenv("ABCD_TOOLS"))
            : str_format("%s/.abcd.noindex/tools/bin", str_or(getenv("HOME"), "."));
    if (!srt)
        strv_push(&given, tools);
    strv_split(&given, getenv("PATH"), ":\n");
    strv_push(&given, tools);
    STRV_EACH (folder, &given)
        if (folder[0] == '/')
            strv_add(&folders, folder);
    return strv_join(&folders, ":");
}

static int find_runtime(struct subject *subject, struct error *err)
{
    AUTO_FREE char *self = os_executable();
    AUTO_FREE char *beside = path_parent(str_or(self, "/"));
    AUTO_FREE char *folders = str_format("%s:%s", beside, subject->path);
    subject->runtime =
        subject->argument ? path_resolve(subject->argument) : proc_find("abcd-fence", folders);
    if (subject->runtime && access(subject->runtime, X_OK) == 0)
        return 0;
    error_set(err, "cannot find %s", str_or(subject->argument, "abcd-fence"));
    return error_fix(err, "build or install abcd-fence, or probe srt alone with --policy spec");
}

static int require(const struct subject *subject, const char *program, struct error *err)
{
    AUTO_FREE char *found = proc_find(program, subject->path);
    if (found)
        return 0;
    error_set(err, "cannot find %s on PATH or in ~/.abcd.noindex/tools/bin", program);
    return error_fix(err, "install it; in the source tree, make setup does");
}

static void gather_facts(struct subject *subject)
{
    const char *srt = json_string(subject->versions, "srt");
    strv_push(&subject->facts, subject_kind(subject));
    strv_push(&subject->facts, os_kind() == OS_MACOS ? "macos" : "linux");
    if (subject->kind == FENCE_RUNTIME || subject->kind == FENCE_SPEC)
        strv_push(&subject->facts, "derived");
    if (subject->kind != FENCE_WRAP) {
        strv_push(&subject->facts, "srt");
        strv_pushf(&subject->facts, "srt-%s", str_or(srt, "unknown"));
    }
    if (subject->kind == FENCE_SETTINGS || subject->personal.count)
        strv_push(&subject->facts, "personal");
    const char *go_minor = str_after(json_string(subject->versions, "go"), "1.");
    if (os_kind() != OS_MACOS || !go_minor || strtol(go_minor, NULL, 10) >= 27)
        strv_push(&subject->facts, "go-roots");
    if (geteuid() == 0)
        strv_push(&subject->facts, "root");
    if (machine_nests(subject->path))
        strv_push(&subject->facts, "nesting");
}

int subject_open(struct subject *subject, struct error *err)
{
    subject->path = search_path();
    if (subject->kind == FENCE_SETTINGS) {
        if (!(subject->settings = json_read(subject->argument, SETTINGS_MAX, err)))
            return -1;
        if (!cJSON_IsObject(json_get(subject->settings, "filesystem"))) {
            error_set(err, "%s has no \"filesystem\" object", subject->argument);
            return error_fix(err, "name a file that srt --settings accepts");
        }
    }
    if (subject->kind == FENCE_RUNTIME && subject->as_configured &&
        personal_read(&subject->personal, subject->path, err) < 0)
        return -1;
    if (require(subject, "git", err) < 0 || require(subject, "perl", err) < 0 ||
        (subject->kind != FENCE_WRAP && require(subject, "srt", err) < 0) ||
        (subject->kind == FENCE_RUNTIME && find_runtime(subject, err) < 0))
        return -1;
    subject->machine = machine_describe();
    subject->versions = machine_versions(subject->path, subject->kind != FENCE_WRAP);
    gather_facts(subject);
    return 0;
}

char *subject_skips(const struct subject *subject, const char *only, const char *needs)
{
    char *unmet = condition_unmet(only, &subject->facts);
    if (unmet)
        return unmet;
    AUTO_STRV struct strv programs = {0};
    strv_split(&programs, needs, " ");
    STRV_EACH (program, &programs)
        if (require(subject, program, NULL) < 0)
            return str_format("%s is not installed", program);
    return NULL;
}

void subject_free(struct subject *subject)
{
    free(subject->path);
    free(subject->runtime);
    json_release(&subject->settings);
    personal_free(&subject->personal);
    json_release(&subject->machine);
    json_release(&subject->versions);
    strv_free(&subject->facts);
}
