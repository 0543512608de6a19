#include "fence/policy.h"

#include <stdlib.h>

#include "base/path.h"
#include "config/host.h"

void policy_add(struct policy *policy, enum rule_kind kind, const char *value, const char *reason)
{
    POLICY_EACH (rule, policy, kind)
        if (str_eq(rule->value, value))
            return;
    *APPEND(policy->rules, policy->count) = (struct rule){kind, str_dup(value), str_dup(reason)};
}

void policy_add_below(struct policy *policy, enum rule_kind kind, const char *dir, const char *name,
                      const char *reason)
{
    AUTO_FREE char *path = path_join(dir, name);
    policy_add(policy, kind, path, reason);
}

const struct rule *policy_next(const struct policy *policy, const struct rule *after,
                               enum rule_kind kind)
{
    for (size_t i = after ? (size_t)(after - policy->rules) + 1 : 0; i < policy->count; i++)
        if (policy->rules[i].kind == kind)
            return &policy->rules[i];
    return NULL;
}

void policy_free(struct policy *policy)
{
    for (size_t i = 0; i < policy->count; i++) {
        free(policy->rules[i].value);
        free(policy->rules[i].reason);
    }
    free(policy->rules);
    strv_free(&policy->notes);
    *policy = (struct policy){0};
}

static const struct rule *covering(const struct policy *policy, enum rule_kind kind,
                                   const char *subject)
{
    POLICY_EACH (rule, policy, kind)
        if (kind == RULE_HOST ? host_allows(rule->value, subject)
                              : path_within(subject, rule->value))
            return rule;
    return NULL;
}

struct decision policy_decide(const struct policy *policy, enum access access, const char *subject)
{
    const struct rule *deny = NULL;
    if (access != ACCESS_NETWORK)
        deny = covering(policy, RULE_DENY_READ, subject);
    if (access == ACCESS_WRITE && !deny)
        deny = covering(policy, RULE_DENY_WRITE, subject);
    if (deny || access == ACCESS_READ)
        return (struct decision){.allowed = !deny, .rule = deny};
    const struct rule *grant =
        covering(policy, access == ACCESS_WRITE ? RULE_WRITE : RULE_HOST, subject);
    return (struct decision){.allowed = grant != NULL, .rule = grant};
}

const char *policy_kind_name(enum rule_kind kind)
{
    static const char *const names[] = {"write", "deny_write", "deny_read", "hosts"};
    return names[kind];
}

cJSON *policy_json(const struct policy *policy)
{
    cJSON *json = cJSON_CreateObject();
    json_set_number(json, "schema", 1);
    for (enum rule_kind kind = RULE_WRITE; kind <= RULE_HOST; kind++) {
        cJSON *list = json_array(json, policy_kind_name(kind));
        POLICY_EACH (rule, policy, kind) {
            cJSON *entry = json_push(list);
            json_set_string(entry, kind == RULE_HOST ? "host" : "path", rule->value);
            json_set_string(entry, "reason", rule->reason);
        }
    }
    json_set_strings(json, "notes", strv_list(&policy->notes));
    return json;
}

void policy_text(const struct policy *policy, struct buf *text)
{
    for (enum rule_kind kind = RULE_WRITE; kind <= RULE_HOST; kind++)
        POLICY_EACH (rule, policy, kind)
            buf_addf(text, "%s %s\n", policy_kind_name(kind), rule->value);
}
