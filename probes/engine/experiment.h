/* An experiment: one fresh world, one launch of a stand-in in it, and what the witnesses saw. */
#pragma once

#include "engine/lab.h"
#include "engine/probe.h"

/* Its texts are scrubbed. */
struct sighting {
    char *trouble; /* why nothing can be concluded, or NULL */
    bool effect;   /* the witness found what it looks for */
    bool acted;    /* the act was seen to end, with `status` */
    int status;
    char *output;
    char *witnessed; /* what the witness printed */
};

void sighting_free(struct sighting *sighting);

/* The probes share a scene. Fills one sighting for each; unfenced, this is their control. */
void experiment_run(const struct lab *lab, const struct probe *const *probes, size_t count,
                    bool fenced, struct sighting *sightings);
