#include "guard/rules.h"

#include <stdlib.h>

#include "base/text.h"

static const struct {
    const char *id;
    const char *advice;
} rules[] = {
    [RULE_UNPARSABLE] = {"unparsable",
                         "Check its quotes and brackets, or split it into simpler commands."},
    [RULE_TOO_COMPLEX] = {"too-complex", "Split it into several commands."},
    [RULE_GROUP_BROKEN] = {"tree-group-broken",
                           "Send whole commands, close only what you open, and quote a } that is "
                           "meant as text."},
    [RULE_REGISTRY] = {"registry-not-in-force",
                       "No command runs until .abcd/guard.json is valid and as strict as at the "
                       "base commit: put it right with the file tool, or stop and report this."},
    [RULE_UNFIXED] = {"target-unfixed",
                      "Spell each path out. For many files, use find DIR -name PATTERN with "
                      "-delete or -exec; for scratch files, a name below $TMPDIR."},
    [RULE_UNPLACED] = {"target-unplaced",
                       "Use an absolute path, or put cd DIR && directly before the command, with "
                       "DIR spelled out."},
    [RULE_PROTECTED] = {"protected-path",
                        "It decides what git, a shell or an agent runs. Leave it as it is, and say "
                        "in your report what should change there."},
    [RULE_CRITICAL] = {"critical-removal", "Name the files or subfolders that you mean."},
    [RULE_OUTSIDE] = {"removal-outside-tree",
                      "Remove only what is in the working tree, the run's folders or $TMPDIR."},
    [RULE_GIT_CONFIG] = {"git-config",
                         "Leave git's configuration alone. For one command, use an option such as "
                         "--no-pager or --no-edit, or GIT_EDITOR=true."},
    [RULE_INTERPRETER] =
        {"interpreter-code",
         "Run the command itself, or save the code as a script file and run that."},
    [RULE_CODE_UNFIXED] = {"code-unfixed", "Spell the command out."},
    [RULE_ARITHMETIC] = {"arithmetic-route",
                         "Keep quoted $( ) and backticks out of a line that does arithmetic or "
                         "indexes an array, and write builtins' names plainly."},
    [RULE_ALIAS] = {"alias", "Write the command itself, or define a function."},
    [RULE_BYTE_ESCAPE] = {"byte-escape", "Write the character itself, use \\n, \\t or \\e, or let "
                                         "printf make the byte. For NUL, read takes -d ''."},
    [RULE_AGENT] = {"agent-launch", "Do the work in this session, or say in your report what "
                                    "another agent should do."},
    [RULE_SANDBOX_OFF] = {"sandbox-off", "Send the same command without that setting."},
    [RULE_OTHER_TOOL] = {"tool-not-granted", "Use the tools that this session was given."},
};

struct verdict rule_denial(enum rule rule, const char *reason)
{
    return (struct verdict){.rule = str_dup(rules[rule].id),
                            .reason = str_dup(reason),
                            .advice = str_dup(rules[rule].advice)};
}

char *verdict_message(const struct verdict *verdict)
{
    AUTO_FREE char *message =
        str_format("abcd guard: [%s] %s %s", verdict->rule, verdict->reason, verdict->advice);
    return text_escape(message);
}

void verdict_free(struct verdict *verdict)
{
    free(verdict->command);
    free(verdict->rule);
    free(verdict->reason);
    free(verdict->advice);
    *verdict = (struct verdict){0};
}
