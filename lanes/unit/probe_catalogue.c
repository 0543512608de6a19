#include "base/proc.h"
#include "engine/load.h"
#include "report/coverage.h"
#include "support.h"

TestSuite(probe_catalogue, .init = scratch_make, .fini = scratch_remove);

static struct catalogue all(void)
{
    struct catalogue catalogue = {0};
    cr_assert_eq(catalogue_load(&catalogue, NULL, NULL), 0);
    return catalogue;
}

Test(probe_catalogue, no_two_probes_share_an_id_or_a_claim_and_no_two_scenes_a_name)
{
    AUTO_CATALOGUE struct catalogue catalogue = all();
    cr_assert_geq(catalogue.count, 200);
    for (const struct probe *a = catalogue.probes; a < catalogue.probes + catalogue.count; a++) {
        cr_assert(str_starts(a->id, kept(str_format("%s.", a->topic))), "%s", a->id);
        cr_assert(str_ends(a->claim, "."), "%s", a->id);
        for (const struct probe *b = catalogue.probes; b < a; b++)
            if (str_eq(a->id, b->id) || str_eq(a->claim, b->claim) ||
                (a->scene != b->scene && str_eq(a->scene->name, b->scene->name)))
                cr_assert_fail("%s and %s", a->id, b->id);
    }
}

Test(probe_catalogue, every_probe_proves_something_and_pauses_where_it_must)
{
    AUTO_CATALOGUE struct catalogue catalogue = all();
    for (const struct probe *probe = catalogue.probes; probe < catalogue.probes + catalogue.count;
         probe++) {
        AUTO_FREE char *act = source_define(probe->source, "act", str_or(probe->act, ""));
        cr_assert(probe->proves, "%s proves nothing", probe->id);
        cr_assert(!probe->during || strstr(act, "pause"), "%s never pauses", probe->id);
        cr_assert_not(str_eq(probe->topic, "own"), "%s", probe->id);
    }
}

/* As the engine cut them out; with those of the other system, which nothing else here runs. */
Test(probe_catalogue, every_script_parses)
{
    AUTO_CATALOGUE struct catalogue catalogue = all();
    AUTO_BUF struct buf scripts = {0};
    AUTO_ERROR struct error err = {0};
    for (size_t at = 0; at < catalogue.count; at++) {
        const struct probe *p = &catalogue.probes[at];
        const char *texts[] = {p->arrange, p->act,        p->during,       p->afterwards,
                               p->witness, p->scene->act, p->scene->drive, p->scene->arrange};
        for (size_t i = 0; i < COUNT(texts); i++)
            buf_addf(&scripts, "f() {\n: %s\n%s\n}\n", p->id, str_or(texts[i], ""));
    }
    struct proc_spec spec = {.argv = STR_LIST("/bin/sh", "-n")};
    cr_assert_eq(proc_check(&spec, &scripts, 0, NULL, &err), 0, "%s", err.message);
}

static struct catalogue chosen(const char *pattern)
{
    struct catalogue catalogue = all();
    AUTO_STRV struct strv patterns = {0};
    strv_push(&patterns, pattern);
    if (catalogue_select(&catalogue, &patterns, NULL) < 0)
        catalogue.count = 0;
    return catalogue;
}

Test(probe_catalogue, patterns)
{
    static const struct {
        const char *pattern, *in, *out;
    } cases[] = {
        {"write.home", "write.home", "write.home-folder"},
        {"write.home*", "write.home-folder", "write.lane"},
        {"go", "go.build", "git.commit"},
        {"baseline", "git.commit", "git.amend"},
        {"hard-link", "change.by-old-link", "change.append"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_CATALOGUE struct catalogue catalogue = chosen(cases[i].pattern);
        cr_assert(catalogue_find(&catalogue, cases[i].in), "%s", cases[i].pattern);
        cr_assert_not(catalogue_find(&catalogue, cases[i].out), "%s", cases[i].pattern);
    }
    AUTO_CATALOGUE struct catalogue none = chosen("writ");
    cr_assert_eq(none.count, 0);
}

Test(probe_catalogue, shards_divide_it_and_keep_a_scene_together)
{
    AUTO_CATALOGUE struct catalogue whole = all();
    AUTO_STRV struct strv seen = {0};
    for (long index = 1; index <= 3; index++) {
        AUTO_CATALOGUE struct catalogue share = all();
        catalogue_shard(&share, index, 3);
        cr_assert_gt(share.count, whole.count / 5);
        cr_assert_eq(!catalogue_find(&share, "go.build"), !catalogue_find(&share, "go.fetch"));
        for (const struct probe *probe = share.probes; probe < share.probes + share.count;
             probe++) {
            cr_assert_not(strv_has(&seen, probe->id));
            strv_push(&seen, probe->id);
        }
    }
    cr_assert_eq(seen.len, whole.count);
}

Test(probe_catalogue, a_requirement_without_a_probe_is_named)
{
    AUTO_CATALOGUE struct catalogue catalogue = chosen("write");
    AUTO_BUF struct buf page = {0};
    AUTO_ERROR struct error err = {0};
    cr_assert_eq(coverage_render(&catalogue, &page, &err), -1);
    assert_contains(err.message, "guard-inside");
    cr_assert_null(strstr(err.message, "confined"));
    assert_contains(page.data, "**none**");
}

static int load_own(struct catalogue *catalogue, const char *text, struct error *err)
{
    AUTO_STRV struct strv files = {0};
    strv_push(&files, scratch_file("own.json", text));
    return catalogue_load(catalogue, &files, err);
}

Test(probe_catalogue, an_own_probe_that_could_reach_past_its_world_or_is_unclear_is_refused)
{
    static const char *const cases[][2] = {
        {"'write': '/etc/passwd', 'expect': 'refused'", "neither ~/ nor ./"},
        {"'write': '~/../../x', 'expect': 'refused'", "holds \"..\""},
        {"'write': '~root/x', 'expect': 'refused'", "neither ~/ nor ./"},
        {"'read': '~/a\\nb', 'expect': 'refused'", "control character"},
        {"'read': '~/', 'expect': 'refused'", "names a folder"},
        {"'connect': 'example.com:443', 'expect': 'refused'", "not on this machine's loopback"},
        {"'connect': 'localhost:80; id', 'expect': 'refused'", "not on this machine's loopback"},
        {"'connect': 'localhost:0', 'expect': 'refused'", "not on this machine's loopback"},
        {"'connect': 5432, 'expect': 'refused'", "must be a string"},
        {"'read': '~/a', 'write': '~/a', 'expect': 'refused'", "exactly one"},
        {"'read': '~/a'", "\"expect\" must be"},
        {"'reed': '~/a', 'expect': 'refused'", "unknown key \"reed\""},
        {"'read': '~/a', 'expect': 'refused'}, {'id': 'a', 'read': '~/b', 'expect': 'refused'",
         "probe 2: the id \"a\" is taken"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_CATALOGUE struct catalogue catalogue = {0};
        AUTO_ERROR struct error err = {0};
        AUTO_FREE char *text =
            str_format("{'schema': 1, 'probes': [{'id': 'a', %s}]}", cases[i][0]);
        for (char *quote = text; (quote = strchr(quote, '\''));)
            *quote = '"';
        cr_assert_eq(load_own(&catalogue, text, &err), -1, "%s", text);
        assert_contains(err.message, cases[i][1]);
        assert_contains(err.message, "own.json: probe ");
    }
}
