/* A checkout as init sees it: files to read as text, of which nothing is run and no link followed.
 */
#pragma once

#include "init/proposal.h"

struct project {
    const char *root;         /* real */
    const struct strv *files; /* what git would commit, from the root, sorted */
    struct proposal *proposal;
    /* The admitted path of one of the person's programs, or NULL. */
    char *(*find_program)(void *context, const char *name);
    void *context;
};

enum {
    PROJECT_DEPTH_MAX = 4 /* of the folders in which a part of the project is looked for */
};

/* Appends the files whose name one of the patterns matches, less others' code and test data. */
void project_find(const struct project *project, const char *patterns, struct strv *files);
/* Whether the root has a file that one of the patterns matches. */
bool project_has(const struct project *project, const char *patterns);

/* Its text; empty where it is missing. Where it cannot be read the proposal is told so. */
char *project_read(const struct project *project, const char *file);
/* Likewise, as a JSON document, or NULL. */
cJSON *project_read_json(const struct project *project, const char *file);
