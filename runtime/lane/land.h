/* Hands a lane's work in: all of it outside the fence, and from the checkout. */
#pragma once

#include "lane/lane.h"

struct landing {
    bool push;
    const char *remote; /* NULL for the one that the person's git would push to */
    struct strv accepted;

    char *head; /* what landed */
    char *pushed_to;
    size_t signed_count;
};

void landing_free(struct landing *landing);

/* Judges, signs where the person signs, and pushes. After any failure it can be run again. */
int land(struct lane *lane, struct landing *landing, struct error *err);

/*
 * Rewrites, signed, each commit up to `head` that a launch made and no landing has handed in, and
 * those built on them. Returns the new head; no ref moves.
 */
char *land_sign(const struct lane *lane, const char *head, size_t *count, struct error *err);
