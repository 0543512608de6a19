#include "guard/guard.h"

#include <unistd.h>

#include "cli/cli.h"
#include "guard/rpc.h"

static int check(struct guard *guard, const char *line, bool json)
{
    AUTO(verdict_free) struct verdict verdict = guard_judge(guard, line);
    AUTO_FREE char *message = verdict.command ? NULL : verdict_message(&verdict);
    if (json) {
        AUTO_JSON cJSON *out = cJSON_CreateObject();
        json_set_number(out, "schema", 1);
        json_set_string(out, "behavior", message ? "deny" : "allow");
        json_set_string(out, "command", verdict.command);
        json_set_string(out, "rule", verdict.rule);
        json_set_string(out, "reason", verdict.reason);
        json_set_string(out, "advice", verdict.advice);
        json_set_string(out, "message", message);
        cli_print_json(out);
    } else {
        cli_print("%s", message ? message : "allow");
    }
    return message ? EXIT_FAILED : EXIT_DONE;
}

static int run(const char *const *argv, struct error *err)
{
    struct guard_options given = {0};
    AUTO_STRV struct strv operands = {0}, run_dirs = {0};
    bool json = false;
    const struct args_option options[] = {
        {"--dir", .value = &given.dir},
        {"--base", .value = &given.base},
        {"--run-dir", .values = &run_dirs},
        {"--json", .flag = &json},
        {0},
    };
    if (cli_parse("guard", argv, options, &operands, NULL, err) < 0)
        return EXIT_REFUSED;
    const char *action = strv_list(&operands)[0];
    bool serves = str_eq(action, "approve");
    if (!serves && !str_eq(action, "check"))
        return cli_usage("guard", err, "say guard check or guard approve");
    if (serves && (!given.dir || !given.base || operands.len != 1 || json))
        return cli_usage("guard", err, "guard approve needs --dir and --base, and takes no line");
    if (!serves && operands.len != 2)
        return cli_usage("guard", err, "guard check takes one line, quoted as one argument");

    given.dir = given.dir ? given.dir : ".";
    given.run_dirs = strv_list(&run_dirs);
    AUTO(guard_close) struct guard *guard = guard_open(&given, err);
    if (!guard)
        return EXIT_REFUSED;
    if (!serves)
        return check(guard, operands.items[1], json);
    return rpc_serve(guard, STDIN_FILENO, STDOUT_FILENO, err) < 0 ? EXIT_FAILED : EXIT_DONE;
}

const struct verb verb_guard = {
    .name = "guard",
    .summary = "judge a shell line, as an agent's commands are judged",
    .help =
        "Usage: abcd-fence guard check [--dir D] [--base REV] [--run-dir D]... [--json] LINE\n"
        "       abcd-fence guard approve --dir D --base REV [--run-dir D]...\n\n"
        "The guard catches an agent's mistakes and says what to do instead; the fence, not the\n"
        "guard, is the boundary. check judges one line and never runs it: status 0 allows, 1\n"
        "denies. approve does the same as an MCP server on stdio, which claude launches start.\n\n"
        "Options:\n"
        "  --dir D      the folder in which the line would run (default: this one)\n"
        "  --base REV   .abcd/guard.json may be no weaker than at REV (default: HEAD)\n"
        "  --run-dir D  another folder in which the line may remove files\n"
        "  --json       print the verdict as JSON\n\n"
        "Example:\n"
        "  abcd-fence guard check 'git push --force'\n",
    .run = run,
};
