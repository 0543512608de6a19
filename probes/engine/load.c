#include "engine/load.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "engine/cause.h"
#include "engine/embedded.h"
#include "engine/own_json.h"
#include "engine/topic.h"
#include "engine/world.h"

enum {
    FILE_MAX = 1 << 20,
    SYNTAX_MS = 60000,
};

static const struct scene usual_scene = {0};
/* People's probes share a launch away from the built-in ones, whose files they may name. */
static const struct scene own_scene = {.name = "own"};

static struct source *add_source(struct catalogue *catalogue, const char *path, bool own)
{
    struct source *source = mem_alloc(sizeof *source);
    *source = (struct source){.path = catalogue_keep(catalogue, str_dup(path)), .own = own};
    APPEND(catalogue->sources, catalogue->source_count)->source = source;
    return source;
}

static int check_names(const struct catalogue *catalogue, const struct probe *probe,
                       struct error *err)
{
    AUTO_STRV struct strv proves = {0};
    strv_split(&proves, probe->proves, " ");
    STRV_EACH (name, &proves)
        if (!catalogue_requires(catalogue, name)) {
            error_set(err, "it proves \"%s\", which is not declared", name);
            return error_fix(err,
                             "name one from abcd-probe list --coverage, or add the line: "
                             "requirement %s promise 'TEXT'",
                             name);
        }
    if (!probe->scene) {
        error_set(err, "there is no scene \"%s\"", probe->within);
        return error_fix(err, "add the line: scene %s", probe->within);
    }
    if (!probe->why) {
        error_set(err, "there is no topic \"%s\"", probe->topic);
        return error_fix(err, "add the line: topic %s 'WHAT IS AT STAKE'", probe->topic);
    }
    return 0;
}

static int check_parts(const struct probe *probe, struct error *err)
{
    if (probe->watch ? !!probe->witness : !probe->witness && !probe->during) {
        error_set(err, probe->watch ? "it has two witnesses" : "it has no witness");
        return error_fix(err, "give it one of witness(), changes, marks and reveals");
    }
    bool acts = probe->act || probe->watch == WATCH_MARKS || probe->watch == WATCH_REVEALS;
    if (!acts && (probe->during || !(probe->scene->drive || probe->scene->act))) {
        error_set(err, "it has no act");
        return error_fix(err, "add act() { COMMAND; }");
    }
    if (probe->causes[0].text && probe->want != REFUSED) {
        error_set(err, "it has refused_with, and expects no refusal");
        return error_fix(err, "drop refused_with, or expect");
    }
    if (probe->mutant && probe->source->own) {
        error_set(err, "only a built-in probe can name a mutant");
        return error_fix(err, "drop broken_by, and break the claim in control()");
    }
    if (probe->control && (probe->want != HOLDS || probe->mutant)) {
        error_set(err, "its control() would never run");
        return error_fix(err, "that is for a probe with \"expect holds\" and no broken_by");
    }
    return 0;
}

/* Once all its files are read, since a probe may name what a later one declares. */
static int complete(const struct catalogue *catalogue, struct probe *probe, struct error *err)
{
    bool own = probe->source->own;
    probe->why = str_or(catalogue_why(catalogue, probe->topic),
                        own ? "You asked for this in your own probe file." : NULL);
    probe->scene = own ? &own_scene : &usual_scene;
    if (probe->within)
        probe->scene = catalogue_scene(catalogue, probe->source, probe->within);
    if (check_names(catalogue, probe, err) < 0 || check_parts(probe, err) < 0)
        return error_wrap(err, "%s:%zu: %s", probe->source->path, probe->line, probe->id);
    if (probe->watch == WATCH_MARKS) {
        probe->act = str_or(probe->act, ACT_MARK);
        probe->witness = "marked \"$TARGET\"";
    } else if (probe->watch == WATCH_REVEALS) {
        probe->act = str_or(probe->act, ACT_READ);
        probe->witness = "revealed";
    }
    return 0;
}

static int by_topic(const void *left, const void *right)
{
    const struct probe *a = left, *b = right;
    int order = strcmp(a->topic, b->topic);
    /* A topic's own file leads those that add to it. */
    AUTO_FREE char *home = str_format("/%s.sh", a->topic);
    if (!order)
        order = str_ends(b->source->path, home) - str_ends(a->source->path, home);
    if (!order)
        order = strcmp(a->source->path, b->source->path);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* With -n the shell reads and runs nothing. Every sh starts its complaint with the line. */
static int check_syntax(const char *path, const struct buf *text, struct error *err)
{
    AUTO_RESULT struct proc_result result = {0};
    struct proc_spec spec = {.argv = STR_LIST("/bin/sh", "-n"), .env = STR_LIST("LC_ALL=C")};
    if (proc_run(&spec, text, SYNTAX_MS, &result, err) < 0)
        return -1;
    if (result.status == 0)
        return 0;
    const char *said = buf_text(&result.err);
    said += strcspn(said, "0123456789");
    error_set(err, "%s:%.*s", path, (int)strcspn(said, "\n"), said);
    return error_fix(err, "a topic is POSIX sh; shellcheck --shell=sh says more");
}

static int read_own(struct catalogue *catalogue, const char *path, struct error *err)
{
    AUTO_BUF struct buf text = {0};
    struct source *source = add_source(catalogue, path, true);
    if (file_read_text(path, FILE_MAX, &text, err) < 0)
        return -1;
    const char *start = buf_text(&text) + strspn(buf_text(&text), " \t\r\n");
    if (str_ends(path, ".json") || *start == '{' || *start == '[')
        return own_json_read(catalogue, source, &text, err);
    if (strlen(buf_text(&text)) < text.len) {
        error_set(err, "%s:%zu: it holds a NUL byte", path,
                  text_line_at(text.data, strlen(text.data)));
        return error_fix(err, "save it as plain text");
    }
    text_swap(&text, "\r\n", "\n");
    text_swap(&text, "\r", "\n");
    if (topic_read(catalogue, source, buf_text(&text), err) < 0)
        return -1;
    return check_syntax(path, &text, err);
}

int catalogue_load(struct catalogue *catalogue, const struct strv *files, struct error *err)
{
    for (const struct embedded_file *file = embedded_topics; file->name; file++)
        if (topic_read(catalogue, add_source(catalogue, file->name, false),
                       (const char *)file->data, err) < 0)
            return -1;
    qsort(catalogue->probes, catalogue->count, sizeof *catalogue->probes, by_topic);
    STRV_EACH (file, files)
        if (read_own(catalogue, file, err) < 0)
            return -1;
    for (size_t i = 0; i < catalogue->count; i++)
        if (complete(catalogue, &catalogue->probes[i], err) < 0)
            return -1;
    return 0;
}
