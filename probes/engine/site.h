/* What all the worlds of one run share: a scratch folder, the kit, a template, loopback servers. */
#pragma once

#include <sys/types.h>

#include "engine/subject.h"

struct site {
    const struct subject *subject;
    char *root;       /* holds kit/, template/ and the worlds */
    char *system_tmp; /* a folder of ours in /tmp */
    char *root_commit;
    struct strv vars; /* the variables that are the same in every world */
    pid_t servers;
    int servers_input; /* they end when it closes */
};

/* `parent` is where the scratch folder goes, or NULL. Close the site even where this fails. */
int site_open(struct site *site, const struct subject *subject, const char *parent,
              struct error *err);
void site_close(struct site *site);

/* The files of standins/ and engine/kit/, which the build turns into C. Ends with {0}. */
struct embedded_file {
    const char *name;
    const unsigned char *data;
    size_t size;
};

extern const struct embedded_file embedded_files[];
