#include "cli/preview.h"

#include <stdlib.h>

#include "base/path.h"
#include "cli/session.h"

int preview_open(struct preview *preview, const char *verb, const char *const *argv,
                 struct strv *operands, struct error *err)
{
    struct session *session = &preview->session;
    struct run *run = &preview->run;
    struct lane_wish *wish = &run->request.wish;
    const char *runner = NULL, *interview = NULL;
    const struct args_option options[] = {
        {"--lane", .value = &wish->name},
        {"--dir", .value = &wish->dir},
        {"--private", .flag = &wish->private},
        {"--interview", .value = &interview},
        {"--runner", .value = &runner},
        {"--json", .flag = &preview->json},
        {0},
    };
    if (cli_parse(verb, argv, options, operands, NULL, err) < 0)
        return -1;
    if (!!wish->name + !!wish->dir + !!interview > 1) {
        cli_usage(verb, err, "give only one of --lane, --dir and --interview");
        return -1;
    }
    if ((runner && !str_eq(runner, "none") &&
         config_choice("--runner", runner, config_runners, err) < 0) ||
        cli_open(session, err) < 0 || session_enter(session, wish->dir, err) < 0)
        return -1;

    run->session = session;
    run->request.runner = runner;
    run->request.draft = preview->draft = interview ? path_resolve(interview) : NULL;
    if (run_preview(run, &preview->plan, err) < 0)
        return -1;
    STRV_EACH (warning, &preview->plan.policy.warnings)
        cli_say("warning: %s", warning);
    if (session->config.off)
        cli_say("this is not enforced: runner.sandbox.off is set in %s", session->config.file);
    return 0;
}

void preview_free(struct preview *preview)
{
    launch_plan_free(&preview->plan);
    free(preview->draft);
    run_free(&preview->run);
    session_free(&preview->session);
}
