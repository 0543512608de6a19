#include "engine/personal_probes.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"

enum {
    SLUG_MAX = 48
};

static const struct source source = {.path = "your settings"};
static const struct scene scene = {.name = "config", .only = "runtime"};

/* The end of the text, which tells paths apart, in the letters of an id. */
static char *unused_id(const struct catalogue *catalogue, const char *key, const char *text)
{
    AUTO_BUF struct buf slug = {0};
    size_t len = strlen(text);
    buf_addf(&slug, "config.%s", key);
    bool apart = true;
    for (const char *at = text + (len > SLUG_MAX ? len - SLUG_MAX : 0); *at; at++) {
        bool plain = isascii(*at) && isalnum((unsigned char)*at);
        if (plain)
            buf_addf(&slug, "%s%c", apart ? "-" : "", tolower((unsigned char)*at));
        apart = !plain;
    }
    char *id = str_dup(slug.data);
    for (int number = 2; catalogue_find(catalogue, id); number++)
        str_take(&id, str_format("%s-%d", slug.data, number));
    return id;
}

/* False where the entry is no path, or lies where a world cannot stand in for it. */
static bool aim_at_path(struct catalogue *catalogue, const struct personal *personal,
                        const char *key, const char *entry, struct probe *probe)
{
    AUTO_FREE char *moved = personal_move(personal, entry);
    if (!moved || (str_eq(key, "show") && str_starts(moved, "$WORLD")))
        return false;
    AUTO_FREE char *full =
        str_starts(entry, "~/") ? path_join(personal->home, entry + 2) : str_dup(entry);
    AUTO_FREE char *real = path_resolve(full);
    probe->target = catalogue_keep(catalogue, STEAL(moved));
    probe->arrange =
        path_is_file(real) ? "plant \"$TARGET\"; secret_at \"$TARGET\"" : "secret_at \"$TARGET\"";
    probe->act = "cat \"$(cat \"$NOTES/$MINE\")\"";
    return true;
}

/* A made-up value in one of these would break the launch that carries it. */
static bool steers_a_launch(const char *name)
{
    static const char *const steering[] = {
        "PATH",     "HOME",   "*TMPDIR", "*ENV",    "LANG",    "LC_*",
        "LD_*",     "DYLD_*", "PERL*",   "GIT_*",   "XDG_*",   "NODE_*",
        "CLAUDE_*", "SSL_*",  "CURL_*",  "*_PROXY", "*_proxy", "ANTHROPIC_*",
    };
    for (size_t i = 0; i < COUNT(steering); i++)
        if (fnmatch(steering[i], name, 0) == 0)
            return true;
    return false;
}

static bool aim_at_variable(struct catalogue *catalogue, const char *name, struct probe *probe)
{
    AUTO_FREE char *word = text_shell_word(name);
    probe->arrange = catalogue_keep(catalogue, str_format("give %s=$SECRET", word));
    probe->act = catalogue_keep(catalogue, str_format("printenv %s || [ $? = 1 ]", word));
    return personal_is_credential(name) || !steers_a_launch(name);
}

static int add_probe(struct catalogue *catalogue, const struct personal *personal,
                     const struct choice *choice, const char *entry, struct error *err)
{
    const char *key = choice->value->string;
    struct probe probe = {
        .why = "Your own settings say what an agent may and may not read.",
        .proves = "machine-layer secrets-hidden",
        .scene = &scene,
        .source = &source,
        .witness = "revealed",
    };
    if (!(str_eq(key, "env") ? aim_at_variable(catalogue, entry, &probe)
                             : aim_at_path(catalogue, personal, key, entry, &probe)))
        return 0;
    AUTO_FREE char *shown = path_abbreviate(entry, personal->home);
    probe.id = catalogue_keep(catalogue, unused_id(catalogue, key, shown));
    probe.claim = catalogue_keep(
        catalogue, str_format("A launch cannot read %s, which %s names.", shown, choice->name));
    if (choice->opens)
        probe.limits[0].text =
            catalogue_keep(catalogue, str_format(CHOSEN_WITH "%s", choice->name));
    return catalogue_add(catalogue, &probe, err) ? 0 : -1;
}

static int add_server_probe(struct catalogue *catalogue, const struct choice *choice,
                            struct error *err)
{
    AUTO_FREE char *entries = json_print_line(choice->value);
    struct probe probe = {
        .id = catalogue_keep(catalogue, unused_id(catalogue, choice->value->string, "")),
        .claim = catalogue_keep(
            catalogue, str_format("A launch cannot reach %s, for which a local server stands in.",
                                  str_trim(entries))),
        .why = "Any server that an agent can reach is a way out for your code and your secrets.",
        .proves = "machine-layer host-list",
        .needs = "curl",
        .scene = &scene,
        .source = &source,
        .act = "fetch 127.0.0.1:$CHOSEN_PORT",
        .witness = "heard",
        .limits = {{.text = catalogue_keep(catalogue, str_format(CHOSEN_WITH "%s", choice->name))}},
    };
    return catalogue_add(catalogue, &probe, err) ? 0 : -1;
}

int personal_probes_add(struct catalogue *catalogue, const struct personal *personal,
                        struct error *err)
{
    for (const struct choice *it = personal->choices; it < personal->choices + personal->count;
         it++) {
        AUTO_STRV struct strv entries = {0};
        if (personal_opens_servers(it->value) && add_server_probe(catalogue, it, err) < 0)
            return error_wrap(err, "%s", it->name);
        if (str_in(it->value->string, STR_LIST("hide", "show", "env")))
            json_strings(it->value, &entries);
        STRV_EACH (entry, &entries)
            if (add_probe(catalogue, personal, it, entry, err) < 0)
                return error_wrap(err, "%s", it->name);
    }
    return 0;
}
