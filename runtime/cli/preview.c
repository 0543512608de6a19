#include "cli/preview.h"

#include "base/path.h"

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
    session->say = cli_say;
    if ((runner && !str_eq(runner, "none") &&
         config_choice("--runner", runner, config_runners, err) < 0) ||
        session_open(session, err) < 0 || session_enter(session, wish->dir, err) < 0)
        return -1;

    AUTO_FREE char *record = interview ? path_resolve(interview) : NULL;
    runner =
        str_or(runner, config_runner(&session->config, record ? "interviewer" : "implementer"));
    wish->hint = record ? "interview" : "LANE";
    wish->run_id = "RUN-ID";
    wish->interview = record;
    run->session = session;
    run->request.runner = runner;
    run->request.record = record;
    run->request.command = STR_LIST("true");
    int result = run_plan(run, err);
    run->request.record = NULL;
    run->request.command = NULL;
    if (result == 0 && session->config.off)
        cli_say("this is not enforced: runner.sandbox.off is set in %s", session->config.file);
    return result < 0 ? -1
                      : setting_derive(&preview->setting, &run->site, harness_find(runner), err);
}

void preview_free(struct preview *preview)
{
    setting_free(&preview->setting);
    run_free(&preview->run);
    session_free(&preview->session);
}
