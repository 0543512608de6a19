#include "base/proc.h"
#include "base/text.h"
#include "support.h"

Test(text, escaping_leaves_nothing_that_a_terminal_obeys)
{
    static const char *const cases[][2] = {
        {"plain é 日本 😀", "plain é 日本 😀"},
        {"\033[2J\a\x7f", "\\x1b[2J\\x07\\x7f"},
        {"a\r\nb\t", "a\\x0d\\x0ab\\x09"},
        {"\xc2\x9b", "\\u009b"},
        {"\xe2\x80\xae\xe2\x80\xac", "\\u202e\\u202c"},
        {"\xff\xc0\xaf", "\\xff\\xc0\\xaf"},
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},
        {"cut \xe6\x97", "cut \\xe6\\x97"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        cr_expect_str_eq(kept(text_escape(cases[i][0])), cases[i][1]);
    cr_expect_str_eq(kept(text_escape_lines("a\r\n\tb")), "a\\x0d\n\tb");
}

Test(text, clipping_keeps_characters_whole)
{
    cr_expect_str_eq(kept(text_clip("abc", 3)), "abc");
    cr_expect_str_eq(kept(text_clip("abcd", 3)), "abc…");
    cr_expect_str_eq(kept(text_clip("日本語", 4)), "日本…");
    cr_expect_str_eq(kept(text_clip("a\xff", 9)), "a\xef\xbf\xbd");
}

static const char *decoded(const char *bytes, size_t len)
{
    AUTO_BUF struct buf text = {0};
    AUTO_ERROR struct error err = {0};
    buf_add(&text, bytes, len);
    return kept(str_dup(text_decode(&text, &err) < 0 ? err.message : text.data));
}

#define DECODED(literal) decoded(literal, sizeof(literal) - 1)

Test(text, decoding_takes_what_editors_save_and_names_the_line_otherwise)
{
    cr_expect_str_eq(DECODED(""), "");
    cr_expect_str_eq(DECODED("\xff\xfe"), "");
    cr_expect_str_eq(DECODED("\xff\xfe\x00\xdex\0"), "line 1: not UTF-8 text");
    cr_expect_str_eq(DECODED("\xef\xbb\xbfx"), "x");
    cr_expect_str_eq(DECODED("\xff\xfex\0\xe9\0\x3d\xd8\x00\xde"), "xé😀");
    cr_expect_str_eq(DECODED("\xfe\xff\0x\0\xe9\xd8\x3d\xde\x00"), "xé😀");
    cr_expect_str_eq(DECODED("one\r\ntwo\rcaf\xe9"), "line 3: not UTF-8 text");
    cr_expect_str_eq(DECODED("\xff\xfe\n\0\x3d\xd8"), "line 2: not UTF-8 text");
    cr_expect_str_eq(DECODED("\xff\xfex\0y"), "line 1: not UTF-8 text");
    assert_contains(DECODED("x\0y\0"), "line 1: a NUL byte");
}

Test(text, names_that_a_mac_takes_for_one_fold_alike)
{
    static const char *const cases[][2] = {
        {"", ""},
        {".MCP.jſon", ".mcp.json"},
        {"Ma\u212aeﬁle", "makefile"},
        {".proceß/ẞ", ".process/ss"},
        {"CAF\u00c9", "cafe\u0301"},
        {"a\u0307\u200d\u0323", "a\u0323\u0307"},
        {"\ufeff.g\u200ci\u206ft", ".git"},
        {"\u200e", ""},
        {"A\xff\xc3Z\xe6\x97", "a\xff\xc3z\xe6\x97"},
        {"ａ.gıt\u200b", "ａ.gıt\u200b"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        cr_expect_str_eq(kept(text_fold(cases[i][0])), cases[i][1]);
}

Test(text, numbers_are_whole_and_in_range)
{
    long number = 0;
    cr_expect(text_number("-3", -3, 9, &number, NULL) == 0 && number == -3);
    cr_expect(text_number("09", -3, 9, &number, NULL) == 0 && number == 9);
    for (const char *const *bad =
             STR_LIST("", "-", "10", "-4", " 1", "1 ", "+1", "1.0", "0x1", "99999999999999999999");
         *bad; bad++)
        cr_expect_eq(text_number(*bad, -3, 9, &number, NULL), -1, "%s", *bad);
}

Test(text, durations_need_a_unit)
{
    long long ms = 0;
    cr_expect(text_duration("500ms", &ms, NULL) == 0 && ms == 500);
    cr_expect(text_duration("90s", &ms, NULL) == 0 && ms == 90000);
    cr_expect(text_duration("1h30m", &ms, NULL) == 0 && ms == 5400000);
    for (const char *const *bad =
             STR_LIST("", "5", "0s", "-1s", "1.5h", "1d", "s", "1 s", "1m5", "9999999999999h");
         *bad; bad++)
        cr_expect_eq(text_duration(*bad, &ms, NULL), -1, "%s", *bad);
}

/* The same sequence on every system, which rand(3) does not give. */
static unsigned next_random(unsigned *state)
{
    *state = *state * 1664525U + 1013904223U;
    return *state >> 8;
}

static char *random_word(unsigned *state)
{
    static const char awkward[] = "'''\"\"\\\\$`!#~=*?[]{}(),;&|<>%^- \t\n\rab0";
    struct buf word = {0};
    for (unsigned left = next_random(state) % 12; left; left--) {
        unsigned pick = next_random(state);
        buf_addc(&word,
                 pick % 4 ? awkward[pick / 4 % (sizeof awkward - 1)] : (char)(1 + pick / 4 % 255));
    }
    return buf_steal(&word);
}

TestSuite(quoting, .init = scratch_make, .fini = scratch_remove);

/* With no PATH and a scratch folder, a quoting fault could run nothing but builtins, there. */
Test(quoting, any_word_comes_back_from_a_real_shell_as_it_went_in)
{
    AUTO_BUF struct buf script = {0}, expected = {0};
    unsigned state = 1;
    for (int line = 0; line < 1000; line++) {
        AUTO_STRV struct strv argv = {0};
        strv_extend(&argv, STR_LIST("printf", "%s\\000"));
        for (int i = 0; i < 5; i++) {
            strv_take(&argv, random_word(&state));
            buf_add(&expected, argv.items[argv.len - 1], strlen(argv.items[argv.len - 1]) + 1);
        }
        buf_addf(&script, "%s\n", kept(text_shell_line(strv_list(&argv))));
    }
    for (const char *const *shell = STR_LIST("/bin/sh", "/bin/bash"); *shell; shell++) {
        AUTO_BUF struct buf out = {0};
        AUTO_ERROR struct error err = {0};
        struct proc_spec spec = {STR_LIST(*shell), STR_LIST("PATH=/nonexistent", "LC_ALL=C"),
                                 scratch("")};
        cr_assert_eq(proc_check(&spec, &script, 60000, &out, &err), 0, "%s", err.message);
        cr_assert(out.len == expected.len && !memcmp(out.data, expected.data, out.len), "%s",
                  *shell);
    }
}
