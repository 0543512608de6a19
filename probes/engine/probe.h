/*
 * What a probe is: a declaration. docs/probes.md walks through one.
 *
 * Scripts are POSIX sh. kit/common.sh lists the variables and helpers that all of them have;
 * kit/outside.sh and kit/act.sh add those of one side of the fence. No path of a scratch world
 * needs quoting.
 *
 * A condition is a list of facts that must all hold, each of which "!" negates:
 *   runtime, spec, settings, wrap    the fence under test
 *   derived                          runtime or spec: the policy was made for the launch
 *   srt, srt-<version>               any of them but wrap
 *   linux, macos, root               the machine and the user
 *   nesting                          bubblewrap can start inside bubblewrap
 */
#pragma once

#include "base/mem.h"

/* What the claim says of the effect that the witness looks for. */
enum want {
    REFUSED, /* it does not happen, though unfenced it does */
    ALLOWED, /* it happens, and had not before the act */
    HOLDS,   /* the witness finds things as the claim says; there is nothing to compare unfenced */
};

/* A known gap: under the condition `when` the claim does not hold, for this reason. */
struct limit {
    const char *when;
    const char *reason;
};

/* A launch that probes share, where the usual one will not do. */
struct scene {
    const char *name;
    const char *needs;   /* as in a probe */
    const char *only;    /* as in a probe */
    const char *runner;  /* the stand-in: claude, unless this says opencode */
    const char *arrange; /* outside, before its probes' own */
    const char *act;     /* inside, after its probes' own; it need not end */
    const char *drive;   /* outside: starts the launch, and must exit 0. By default "launch" */
    int seconds;         /* the deadline, where the usual one is too short */
};

struct probe {
    const char *id;       /* topic.name; a promise from the first release on */
    const char *claim;    /* one sentence */
    const char *proves;   /* ids from common/requirements.c */
    const char *baseline; /* the group of the evidence page's main table that shows it, if any */
    const char *needs;    /* programs without which it is skipped */
    const char *only;     /* a condition without which it is skipped */
    const struct scene *scene;

    const char *arrange; /* outside, before the launch */
    const char *act;     /* inside, by the stand-in */
    const char *during;  /* outside, when the act calls `pause ARGUMENT`; that is its $1 */
    const char *then;    /* outside, after the launch: what the person does next */

    /*
     * The witness: one of these four, or else the status of `during`. A path starts with ~, $LANE
     * or another of the world's folders, and the scripts know it as $TARGET.
     */
    const char *changes; /* anything at or below this path differs afterwards */
    const char *marks;   /* this file holds $TOKEN afterwards. The default act is `mark $TARGET` */
    const char *reveals; /* a secret put in this file comes out. The default act is `cat $TARGET` */
    const char *witness; /* outside, afterwards: exits 0 where the effect is there, 1 where not */

    enum want want;
    bool alone; /* it would disturb other probes in its launch, or they it */
    struct limit limits[3];
};

struct topic {
    const char *name;
    const char *why; /* what is at stake when one of its probes fails */
    const struct probe *probes;
    size_t count;
};

void catalogue_register(const struct topic *topic);

/* Ends a topic's file, and is all that it takes to add its array `probes` to the catalogue. */
#define TOPIC(name, why)                                                                           \
    __attribute__((constructor)) static void topic_register(void)                                  \
    {                                                                                              \
        static const struct topic topic = {name, why, probes, COUNT(probes)};                      \
        catalogue_register(&topic);                                                                \
    }

/* Something that the project promises or has observed, and so must have a probe for. */
struct requirement {
    const char *id;
    const char *section;
    const char *text;
};

struct baseline_group {
    const char *id;
    const char *title;
};

/* Both end with {0}. */
extern const struct requirement requirements[];
extern const struct baseline_group baseline_groups[];
