/*
 * The person's own settings for abcd-fence: runner.sandbox in their machine layer, with the part
 * for the checkout that we are started in. What the keys mean is left to the runtime under test.
 */
#pragma once

#include "base/json.h"

/* Starts the reason for a limit that is the person's own doing. The key follows. */
#define CHOSEN_WITH "you chose this with "

struct choice {
    char *name;         /* in full, as a report gives it */
    const cJSON *value; /* its key is value->string */
    bool of_project;
    bool opens; /* false for a key that can only take something away from a launch */
};

struct personal {
    char *file;
    char *home;
    char *checkout; /* NULL outside a repository */
    cJSON *document;
    struct choice *choices;
    size_t count;
};

void personal_free(struct personal *personal);

/* A fence that is off is an error. `path` is where git is looked for. */
int personal_read(struct personal *personal, const char *path, struct error *err);

/*
 * Where one of their paths lies in a world, as world_expand takes it; NULL for what is no path. One
 * outside the home and the checkout goes below $WORLD/elsewhere.
 */
char *personal_move(const struct personal *personal, const char *path);

/* Whether a variable's name says that it holds a credential. */
bool personal_is_credential(const char *name);

/* Whether the choice names servers. No probe may reach those, so $CHOSEN_PORT stands in. */
bool personal_opens_servers(const cJSON *value);

struct world;
/* Adds their choices, except those named in `without`, to the world's machine layer. */
int personal_carry(const struct personal *personal, const struct world *world,
                   const struct strv *without, struct error *err);
