#include "cli/cli.h"
#include "cli/options.h"
#include "cli/session.h"
#include "cli/summary.h"
#include "run/brief.h"

static int run_roles(const char *const *argv, struct error *err)
{
    AUTO_SESSION struct session session = {0};
    AUTO_RUN struct run run = {.session = &session};
    AUTO_STRV struct strv roles = {0};
    AUTO_STRV struct strv operands = {0};
    AUTO_BUF struct buf prompt = {0};
    struct run_request *request = &run.request;
    const char *timeout = NULL, *brief = NULL;
    const struct args_option options[] = {
        {"--lane", .value = &request->wish.name},
        {"--dir", .value = &request->wish.dir},
        {"--base", .value = &request->wish.base},
        {"--private", .flag = &request->wish.private},
        {"--runner", .value = &request->runner},
        {"--role", .values = &roles},
        {"--brief", .value = &brief},
        {"--timeout", .value = &timeout},
        {0},
    };
    if (cli_parse("run", argv, options, &operands, NULL, err) < 0)
        return EXIT_REFUSED;
    if (operands.len + !!brief != 1 || (!brief && !*operands.items[0]))
        return cli_usage("run", err, "give one prompt, in quotes, or --brief FILE");
    if (!roles.len)
        strv_push(&roles, "implementer");
    if (!brief)
        buf_adds(&prompt, operands.items[0]);
    request->roles = strv_list(&roles);
    request->prompt = &prompt;
    if (cli_check_request("run", request, timeout, err) < 0 ||
        (brief && brief_read_task(brief, &prompt, err) < 0) ||
        cli_enter(&session, request->wish.dir, err) < 0)
        return EXIT_REFUSED;
    request->wish.hint = prompt.data;
    return cli_run_agents(&run, err);
}

const struct verb verb_run = {
    "run",
    "Give a task to a fenced agent",
    "Usage: abcd-fence run [OPTION...] (PROMPT | --brief FILE)\n\n"
    "Launches each role in turn, in one lane, and stops at the first that fails or rejects. "
    "Without\n"
    "--lane, a new lane is named after the prompt.\n\n"
    "Options:\n"
    "  --brief FILE    read the task from a file; - is stdin\n"
    "  --role ROLE     implementer (the default), reviewer or auditor; repeat it for several\n"
    "  --runner NAME   claude, opencode or host, for every role\n" LANE_OPTIONS_HELP
        TIMEOUT_OPTION_HELP "\n"
    "Example:\n"
    "  abcd-fence run --role implementer --role reviewer \"fix the flaky test\"\n",
    run_roles,
};
