/* What a launch may write, may not read and may reach, in the terms of no mechanism. */
#pragma once

#include "base/json.h"

enum rule_kind {
    RULE_WRITE,
    RULE_DENY_WRITE, /* inside a RULE_WRITE, and stronger */
    RULE_DENY_READ,
    RULE_HOST,
    RULE_READ,    /* inside a hidden folder; a hide further in still holds */
    RULE_PRIVATE, /* a folder in whose place the launch gets an empty one of its own */
    RULE_FETCH,   /* a host that answers GET and HEAD only, whatever a RULE_HOST says */
    RULE_PORT,    /* a loopback port of the person's, in decimal */
    RULE_KINDS,
};

struct rule {
    enum rule_kind kind;
    char *value; /* a real path, which covers all below it; a host entry; or a port */
    char *reason;
};

struct policy {
    struct rule *rules;
    size_t count;
    bool unix_sockets;
    struct strv notes; /* what was left out, and why */
};

#define AUTO_POLICY AUTO(policy_free)
#define POLICY_EACH(entry, policy, of_kind)                                                        \
    for (const struct rule *(entry) = policy_next(policy, NULL, of_kind); (entry);                 \
         (entry) = policy_next(policy, entry, of_kind))

/* A rule that is there already keeps its first reason. */
void policy_add(struct policy *policy, enum rule_kind kind, const char *value, const char *reason);
/* As policy_add, for `name` below `dir`. */
void policy_add_below(struct policy *policy, enum rule_kind kind, const char *dir, const char *name,
                      const char *reason);
const struct rule *policy_next(const struct policy *policy, const struct rule *after,
                               enum rule_kind kind);
void policy_free(struct policy *policy);

enum access {
    ACCESS_WRITE,
    ACCESS_READ,
    ACCESS_NETWORK,
};

struct decision {
    bool allowed;
    const struct rule *rule; /* NULL where the default decides: reads are open, all else closed */
};

/* `subject` is a real path or a host. It answers `why`, and vets every reported refusal. */
struct decision policy_decide(const struct policy *policy, enum access access, const char *subject);

const char *policy_kind_name(enum rule_kind kind);
cJSON *policy_json(const struct policy *policy);
/* One line for each rule: its kind, a space, its value. The record keeps this text's digest. */
void policy_text(const struct policy *policy, struct buf *text);
