#include "base/path.h"
#include "cli/preview.h"

static void print_text(const struct policy *policy, const char *home)
{
    static const char *const headings[] = {"May write", "May not write, within those",
                                           "May not read", "May reach"};
    for (enum rule_kind kind = RULE_WRITE; kind <= RULE_HOST; kind++) {
        cli_print("%s:%s", headings[kind], policy_next(policy, NULL, kind) ? "" : " nothing");
        POLICY_EACH (rule, policy, kind) {
            AUTO_FREE char *shown = path_abbreviate(rule->value, home);
            cli_print("  %-38s  # %s", shown, rule->reason);
        }
        cli_print("%s", "");
    }
    cli_print("Every other path is read-only, and every other host is refused.");
    STRV_EACH (note, &policy->notes)
        cli_print("Note: %s", note);
}

static int show_policy(const char *const *argv, struct error *err)
{
    AUTO_PREVIEW struct preview preview = {0};
    if (preview_open(&preview, "policy", argv, NULL, err) < 0)
        return EXIT_REFUSED;
    AUTO_JSON cJSON *json = policy_json(&preview.plan.policy);
    json_set_bool(json, "enforced", !preview.session.config.off);
    if (preview.json)
        cli_print_json(json);
    else
        print_text(&preview.plan.policy, preview.session.config.home);
    return EXIT_DONE;
}

const struct verb verb_policy = {
    "policy",
    "Print what a launch may write, read and reach",
    "Usage: abcd-fence policy [--lane NAME] [--runner NAME] [--json]\n\n"
    "Prints the policy of the next launch, each entry with its reason. Creates nothing.\n\n"
    "Options:\n" PREVIEW_OPTIONS_HELP "\n"
    "Example:\n"
    "  abcd-fence policy --lane fix --runner opencode\n",
    show_policy,
};
