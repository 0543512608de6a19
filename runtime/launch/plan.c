#include "launch/plan.h"

#include <stdlib.h>

bool launch_plan_is_brokered(const struct launch_plan *plan)
{
    return plan->fence && plan->sign_in.routes;
}

void launch_plan_free(struct launch_plan *plan)
{
    policy_free(&plan->policy);
    strv_free(&plan->argv);
    strv_free(&plan->env);
    buf_free(&plan->input);
    free(plan->git_settings);
    broker_free(plan->broker);
    sign_in_free(&plan->sign_in);
    free(plan->state_dir);
    free(plan->cache_dir);
    free(plan->dir);
    free(plan->sealed_dir);
    free(plan->logs[0]);
    free(plan->logs[1]);
}
