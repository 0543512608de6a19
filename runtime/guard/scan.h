/*
 * One judgement. walk.c follows the line's statements, expand.c reads their words, and command.c
 * hands each simple command to the file that knows its program. The first denial ends it.
 */
#pragma once

#include "guard/places.h"
#include "guard/registry.h"
#include "guard/rules.h"
#include "guard/syntax.h"
#include "guard/words.h"

enum {
    DIRS_MAX = 4
};

/* Every folder that the shell may be in at some point. None, and not unknown: it cannot get there.
 */
struct dirs {
    const char *paths[DIRS_MAX];
    size_t count;
    bool unknown;
};

/* What a command starts with. */
struct shell {
    struct dirs dirs;
    const char *input; /* the text of what feeds its standard input, or NULL */
};

/* Where a command leaves the shell, by its exit status. */
struct flow {
    struct dirs ok;
    struct dirs failed;
};

struct function {
    const char *name;
    const struct source *source;
    TSNode body;
    bool running;
};

/* One of a list, the latest first. */
struct parsed {
    struct source source;
    struct parsed *earlier;
};

struct scan {
    const struct places *places;
    const struct registry *registry;
    TSParser *parser;
    const char *line;
    struct verdict verdict;

    struct pool pool;
    struct parsed *parsed;
    struct function *functions;
    size_t function_count;
    struct strv variables; /* NAME=text, as last assigned; read for programs' names only */
    struct strv scripts;   /* those that were read */

    const char *script; /* the file being read, in which only the registry applies; or NULL */
    int depth;
    size_t work;
    bool writing;    /* this command changes a file */
    bool wrote;      /* an earlier one did, so the disk may no longer be as we see it */
    bool arithmetic; /* somewhere, bash evaluates a name or a value as arithmetic */
    bool smuggled;   /* somewhere, quoted text holds a substitution that arithmetic would run */
};

/* A simple command, with its wrappers taken off. */
struct call {
    struct scan *scan;
    struct shell shell;
    const char *name; /* of the program, without its folder */
    struct words args;
};

/* `break` does not leave this loop. */
#define EACH_WORD(item, list)                                                                      \
    for (struct words item##_left = (list); item##_left.len;                                       \
         item##_left = words_from(item##_left, 1))                                                 \
        for (const struct word *(item) = item##_left.at; (item); (item) = NULL)

/* scan.c */
void scan_deny(struct scan *scan, enum rule rule, const char *format, ...) PRINTF(3, 4);
/* `text`, short enough for a reason. */
const char *scan_show(struct scan *scan, const char *text);
/* Counts `amount` of work. False once there is a denial, or too much was done. */
bool scan_spend(struct scan *scan, size_t amount);
/* Each true scan_enter is paired with a scan_leave. */
bool scan_enter(struct scan *scan);
void scan_leave(struct scan *scan);
/* Lives as long as the scan. NULL, with a denial, where it does not parse. */
const struct source *scan_parse(struct scan *scan, const char *text);
void scan_free(struct scan *scan);

struct dirs dirs_union(struct dirs a, struct dirs b);
bool dirs_equal(struct dirs a, struct dirs b);
/* Where a cd to `target` leads. */
struct dirs dirs_enter(struct scan *scan, struct dirs from, struct word target);
struct flow flow_stay(struct shell shell);

/* walk.c */
struct flow walk_code(struct scan *scan, struct shell shell, const char *text);
struct flow walk_node(struct scan *scan, struct shell shell, const struct source *source,
                      TSNode node);

/* chain.c: a simple command, or any made with && || | ! and redirections. */
struct flow chain_walk(struct scan *scan, struct shell shell, const struct source *source,
                       TSNode node);

/* expand.c: each judges the substitutions in the text from `start` to `end`. */
enum reading {
    READ_WORD,       /* braces, ~ and globs apply */
    READ_ASSIGNMENT, /* NAME=value */
    READ_TEST,       /* several words with operators among them, as in [[ ]] or a case pattern */
    READ_QUOTED,     /* as between double quotes: a here-document, or arithmetic */
};
struct words expand(struct scan *scan, struct shell shell, const struct source *source,
                    const char *start, const char *end, enum reading reading);

/* braces.c: the words that `escaped` makes. In it, a backslash stands before what was quoted. */
struct words braces_expand(struct scan *scan, const char *raw, const char *escaped);
struct word braces_none(struct scan *scan, const char *raw, const char *escaped);

/* command.c */
struct flow command_judge(struct scan *scan, struct shell shell, struct words words);
/* The length of the NAME= or NAME[…]+= that `text` starts with, or 0. */
size_t command_assignment(const char *text);
void command_assign(struct scan *scan, struct shell shell, struct word assignment);
void command_check_registry(const struct call *call);

/* Each of these looks at the programs that it knows, and passes over the rest. */
bool builtins_judge(const struct call *call, struct flow *flow); /* true where it was one */
void wrappers_judge(const struct call *call, struct flow *flow);
void interpreters_judge(const struct call *call);
void editors_judge(const struct call *call);
void files_judge(const struct call *call);
void find_judge(const struct call *call);
void git_judge(const struct call *call);
void git_judge_variable(struct scan *scan, struct shell shell, const char *name, struct word value);

/* wrappers.c: `words` with `token` replaced, as xargs and find replace {}. */
struct words wrappers_replace(struct scan *scan, struct words words, const char *token,
                              struct word with);

/* interpreters.c: reads the shell script that `file` names, for the registry's hazards. */
void script_judge(const struct call *call, struct word file, bool needs_shebang);

/* targets.c: what a command does to the path that `target` names. */
enum effect {
    EFFECT_WRITE,
    EFFECT_WRITE_BELOW, /* to all that is below it too */
    EFFECT_REMOVE,
    EFFECT_REMOVE_SOME, /* some of what is below it */
};
void target_judge(const struct call *call, struct word target, enum effect effect);
