#include "launch/plan.h"

#include <stdlib.h>

void launch_plan_free(struct launch_plan *plan)
{
    policy_free(&plan->policy);
    strv_free(&plan->argv);
    strv_free(&plan->env);
    buf_free(&plan->input);
    free(plan->git_settings);
    free(plan->cache_dir);
    free(plan->dir);
    free(plan->sealed_dir);
    free(plan->logs[0]);
    free(plan->logs[1]);
}
