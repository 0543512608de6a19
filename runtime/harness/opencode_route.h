/* Which provider an opencode launch talks to, where that is, and how it signs in there. */
#pragma once

#include "harness/harness.h"

struct provider;

struct route {
    char *model;                  /* provider/model, or NULL to let opencode choose */
    char *name;                   /* the provider's; NULL where nothing names or implies one */
    const struct provider *known; /* NULL for one that only the person's settings describe */
    char *url;                    /* NULL where we cannot tell */
    cJSON *settings;              /* the provider's blocks in the person's files, in their order */
    char *sign_in_file;           /* the person's auth.json, which need not exist */
    cJSON *sign_ins;              /* what it holds; NULL where it cannot be read */
};

#define AUTO_ROUTE AUTO(route_free)

int route_find(const struct harness_request *request, struct route *route, struct error *err);
/* Sets the variables of this provider, and of no other. No key, or a dead one, is the error. */
int route_sign_in(const struct route *route, struct strv *env, struct error *err);
void route_free(struct route *route);

#define ROUTE_CANNOT_REFRESH "opencode cannot refresh its sign-in inside the fence"
