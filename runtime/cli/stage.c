#include "launch/stage.h"
#include "cli/cli.h"

static int stage(const char *const *argv, struct error *err)
{
    if (!argv[0] || argv[1])
        return cli_usage(STAGE_VERB, err, "stage takes a launch's folder");
    int status = stage_main(argv[0], err);
    return status < 0 ? EXIT_FAILED : status;
}

const struct verb verb_stage = {
    STAGE_VERB,
    NULL,
    "Usage: abcd-fence stage DIR\n\nInternal: the first process of every launch.\n",
    stage,
};
