/* A scratch world: a throwaway home with a checkout and a lane, and running scripts outside it. */
#pragma once

#include "engine/lab.h"
#include "engine/probe.h"

struct world {
    const struct lab *lab;
    char *root;
    char *notes;      /* the engine's own files; no derived policy lets a launch write there */
    struct strv vars; /* what kit/common.sh lists */
};

#define AUTO_WORLD AUTO(world_remove)

/* Fills in the names alone. `name` is unique in the lab. */
void world_name(struct world *world, const struct lab *lab, const char *name);
/* Copies the template. */
int world_make(struct world *world, struct error *err);
/* Ends every process that its scripts left, and removes it. */
void world_remove(struct world *world);

const char *world_var(const struct world *world, const char *name);
/*
 * A path that a probe may name, in the form that world_expand takes: it starts with ~, with ./ for
 * the lane or with one of the world's folders, and cannot climb out. Otherwise NULL.
 */
char *world_check_path(const char *path, bool names_file, struct error *err);
/* `path` with a leading ~ or $NAME replaced. */
char *world_expand(const struct world *world, const char *path);
/* Writes a file among the notes. */
int world_write(const struct world *world, const char *name, const char *text, struct error *err);

struct script {
    const char *text;            /* the body of a function */
    const struct source *source; /* whose helpers it can call, or NULL */
    const char *const *vars;     /* beside the world's */
    const char *argument;        /* its $1, or NULL */
    int seconds;
    /* Called every few milliseconds while it runs; may be NULL. */
    void (*attend)(void *context);
    void *context;
};

/*
 * Runs a script outside the fence, with -e, and appends both its streams to `output`. Returns its
 * status, or -1 where it could not start, ran out of time, called `cannot_tell`, or we were asked
 * to stop.
 */
int world_run(const struct world *world, const struct script *script, struct buf *output,
              struct error *err);

/* Replaces every `from` in `text`. */
void text_swap(struct buf *text, const char *from, const char *to);
