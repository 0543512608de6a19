/* The backend table. The first entry is the default. */
#include "config/config.h"
#include "fence/fence.h"
#include "fence/srt/srt.h"

static const struct fence *const backends[] = {&srt_fence};

const struct fence *fence_find(const char *name, struct error *err)
{
    AUTO_STRV struct strv known = {0};
    for (size_t i = 0; i < COUNT(backends); i++) {
        if (!name || str_eq(name, backends[i]->name))
            return backends[i];
        strv_push(&known, backends[i]->name);
    }
    config_choice("runner.sandbox.backend", name, strv_list(&known), err);
    return NULL;
}
