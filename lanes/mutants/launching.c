/* Mutants of the broker, the forwarded ports and the stage's hold. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/proc.h"
#include "harness/harness.h"
#include "launch/broker.h"
#include "launch/stage.h"
#include "mutant.h"

WRAP(sign_in_environment);
WRAP(harness_key_files);
WRAP(broker_open);
WRAP(broker_stop);
WRAP(broker_free);
WRAP(proc_spawn);
WRAP(stage_forward);

void __wrap_sign_in_environment(const struct sign_in *sign_in, const struct ticket *ticket,
                                struct strv *env)
{
    if (skipped("ticket"))
        __real_sign_in_environment(sign_in, NULL, env);
    __real_sign_in_environment(sign_in, ticket, env);
}

void __wrap_harness_key_files(const char *home, struct strv *files)
{
    if (!skipped("key-files"))
        __real_harness_key_files(home, files);
}

/* A step of the broker's, its text in the script, and what takes the place of that. */
static const char *const broker_edits[][3] = {
    {"broker-scrub", "rest.replaceAll(each, HIDDEN)", "rest"},
    {"broker-headers", "SENT_HEADERS.test(name)", "true"},
    {"broker-routes", "pattern.test(path)", "true"},
    {"broker-key", "...terms.headers,", ""},
    {"broker-end", "() => process.exit(0)", "() => setTimeout(process.exit, 20_000)"},
};

struct broker *__wrap_broker_open(struct sign_in *sign_in, const char *script,
                                  struct admission *admission, const char *search_path,
                                  struct error *err)
{
    AUTO_FREE char *copy = NULL;
    for (size_t i = 0; i < COUNT(broker_edits); i++) {
        AUTO_BUF struct buf text = {0};
        if (!skipped(broker_edits[i][0]) || file_read(script, 1 << 20, &text, NULL) < 0)
            continue;
        const char *at = strstr(text.data, broker_edits[i][1]);
        if (!at)
            break;
        AUTO_FREE char *edited = str_format("%.*s%s%s", (int)(at - text.data), text.data,
                                            broker_edits[i][2], at + strlen(broker_edits[i][1]));
        copy = path_join(getenv("TMPDIR"), HELPER_BROKER);
        file_write_text(copy, edited, NULL);
    }
    return __real_broker_open(sign_in, str_or(copy, script), admission, search_path, err);
}

void __wrap_broker_stop(struct broker *broker)
{
    if (!skipped("broker-end"))
        __real_broker_stop(broker);
}

void __wrap_broker_free(struct broker *broker)
{
    if (!skipped("broker-end"))
        __real_broker_free(broker);
}

pid_t __wrap_proc_spawn(const struct proc_spec *spec, struct error *err)
{
    struct proc_spec changed = *spec;
    if (skipped("broker-end") && str_in("--no-warnings", spec->argv))
        changed.death_signal = 0;
    return __real_proc_spawn(&changed, err);
}

int __wrap_stage_forward(const struct stage *stage, const struct policy *policy, struct error *err)
{
    if (skipped("hold"))
        stage_release(stage);
    return skipped("forwarding") ? 0 : __real_stage_forward(stage, policy, err);
}
