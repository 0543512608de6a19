#include "base/path.h"
#include "base/proc.h"
#include "guard-lines/lines.h"
#include "guard_world.h"

TestSuite(guard_lines, .init = guard_world_make, .fini = guard_world_remove);

Test(guard_lines, everyday_work_is_allowed)
{
    AUTO_STRV struct strv lines = {0}, rules = {0};
    cr_assert_eq(lines_read("lanes/unit/guard-lines/everyday.txt", &lines, &rules, NULL), 0);
    cr_assert_geq(lines.len, 300);
    STRV_EACH (line, &lines)
        expect_judged(line, "allow");
}

Test(guard_lines, each_mistake_is_denied_by_its_own_rule)
{
    AUTO_STRV struct strv lines = {0}, rules = {0};
    cr_assert_eq(lines_read("lanes/unit/guard-lines/denied.txt", &lines, &rules, NULL), 0);
    cr_assert_geq(lines.len, 200);
    for (size_t i = 0; i < lines.len; i++)
        expect_judged(lines.items[i], kept(str_format("abcd guard: %s ", rules.items[i])));
}

Test(guard_lines, real_bash_parses_all_that_is_handed_back)
{
    AUTO_STRV struct strv lines = {0}, rules = {0};
    AUTO_BUF struct buf all = {0};
    AUTO_ERROR struct error err = {0};
    cr_assert_eq(lines_read("lanes/unit/guard-lines/everyday.txt", &lines, &rules, NULL), 0);
    STRV_EACH (line, &lines) {
        AUTO(verdict_free) struct verdict verdict = guard_judge(world_guard(), line);
        /* Left out: what the bash 3.2 of macOS cannot parse. */
        if (!strstr(line, "|&") && !strstr(line, "$(cat <<") && !strstr(line, "@("))
            buf_addf(&all, "%s\n", str_or(verdict.command, ")"));
    }
    struct proc_spec spec = {.argv = STR_LIST("bash", "-n")};
    cr_assert_eq(proc_check(&spec, &all, 60000, NULL, &err), 0, "%s", err.message);
}

/* The grammar's mistakes show where one line meets the next. */
Test(guard_lines, no_line_hides_the_one_after_it)
{
    AUTO_STRV struct strv lines = {0}, rules = {0};
    cr_assert_eq(lines_read("lanes/unit/guard-lines/everyday.txt", &lines, &rules, NULL), 0);
    STRV_EACH (line, &lines)
        for (const char *const *next = STR_LIST("pkill x 2>/dev/null", "\\pkill x"); *next; next++)
            expect_judged(kept(str_format("%s\n%s\nls", line, *next)), "[kill-by-name]");
}

Test(guard_lines, an_approval_runs_in_its_folder_or_not_at_all)
{
    const char *dir = scratch_dir("it's a $dir");
    AUTO(guard_close) struct guard *guard = guard_open(&(struct guard_options){dir}, NULL);
    AUTO(verdict_free) struct verdict verdict = guard_judge(guard, "false; touch made # note");
    cr_assert_str_eq(verdict.command, kept(str_format("cd -- '%s/it'\\''s a $dir' && {\n"
                                                      "false; touch made # note\n}",
                                                      scratch(""))));
    world_shell(kept(str_format("set +e\n%s", verdict.command)));
    cr_assert(path_exists(scratch("it's a $dir/made")));

    world_shell("rm -r ~/it*");
    world_shell(kept(str_format("set +e\n%s\ntrue", verdict.command)));
    cr_assert_not(path_exists(scratch("lanes/fix/made")));
}

Test(guard_lines, a_denial_gives_the_cause_and_the_way_on_as_plain_text)
{
    cr_assert_str_eq(judged("rm '/srv/a\033[2J\nb'"),
                     "abcd guard: [removal-outside-tree] rm removes /srv/a\\x1b[2J\\x0ab, which is "
                     "outside the working tree. Remove only what is in the working tree, the run's "
                     "folders or $TMPDIR.");
    expect_judged("cd $d && rm x", "rm acts on x, a name that the line does not place");
    expect_judged("sh scripts/release.sh", "scripts/release.sh: A forced push");
    expect_judged("", "[tree-group-broken]");
    expect_judged("cat <<EOF\nnever closed", "[tree-group-broken]");
    expect_judged("cat <<EOF\njoined \\\nEOF", "[tree-group-broken]");
    expect_judged("rm a\r/../../x", "[removal-outside-tree]");
    expect_judged("echo {\xf4\x8f\xbf\xbf..1}", "allow");
    expect_judged("echo \xff", "[unparsable] The line is not UTF-8");
}

static const char *repeated(const char *before, const char *middle, const char *after, int times)
{
    struct buf line = {0};
    for (int i = 0; i < times; i++)
        buf_adds(&line, before);
    buf_adds(&line, middle);
    for (int i = 0; i < times; i++)
        buf_adds(&line, after);
    return kept(buf_steal(&line));
}

Test(guard_lines, size_and_nesting_have_limits, .timeout = 120)
{
    expect_judged(repeated("echo $(", "ls", ")", 10), "allow");
    expect_judged(repeated("make && ", "ls", "", 300), "allow");
    expect_judged(repeated("", "ls", " file", 10000), "allow");
    expect_judged(kept(str_format("cat > a <<E\n%sE", repeated("a $b line\n", "", "", 10000))),
                  "allow");
    expect_judged(repeated("", "ls", " ", GUARD_LINE_MAX), "[too-complex]");
    expect_judged(repeated("echo $(", "ls", ")", 5000), "[too-complex]");
    expect_judged(repeated("( ", "ls", " )", 20000), "[too-complex]");
    expect_judged(repeated("make && ", "ls", "", 10000), "[too-complex]");
    expect_judged(repeated("env ", "ls", "", 10000), "[too-complex]");
    expect_judged(repeated("eval ", "ls", "", 10000), "[too-complex]");
    expect_judged(repeated("", "echo ", "{a,b}", 40), "[too-complex]");
    expect_judged("a() { a; a; }; a", "allow");
}
