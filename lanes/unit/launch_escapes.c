#include "launch/escapes.h"
#include "support.h"

/* What is shown, a bar, and what is answered. The same must come of pieces of every size. */
static const char *filtered(const char *output)
{
    const char *whole = NULL;
    for (size_t len = strlen(output), piece = len; piece > 0; piece--) {
        struct escapes state = {0};
        AUTO_BUF struct buf screen = {0}, answers = {0};
        for (size_t at = 0; at < len; at += piece)
            escapes_filter(&state, output + at, len - at < piece ? len - at : piece, &screen,
                           &answers);
        const char *result = kept(str_format("%s|%s", buf_text(&screen), buf_text(&answers)));
        whole = whole ? whole : result;
        cr_assert_str_eq(result, whole);
    }
    return whole;
}

Test(launch_escapes, text_and_drawing_go_through)
{
    const char *drawing = "a\tb\r\n\a\b é ✓ 𝄞 \033[1;38:2::1:2:3m\033[2J\033[H\033[5;20r\033[?1049h"
                          "\033[2 q\033(0q\033(B\0337\0338\033M\033[?2004l";
    cr_assert_str_eq(filtered(drawing), kept(str_format("%s|", drawing)));
    cr_assert_str_eq(filtered("\033[?1004;25;2048h"), "\033[?25h|");
}

Test(launch_escapes, what_makes_a_terminal_type_or_act_does_not)
{
    const char *const dropped[] = {
        "\005",
        "\033Z",
        "\033[>c",
        "\033[5n",
        "\033[?6n",
        "\033[21t",
        "\033[?u",
        "\033[>q",
        "\033[?25$p",
        "\033[1x",
        "\033[5i",
        "\033[?1004h",
        "\033]0;title\a",
        "\033]52;c;?\033\\",
        "\033P$qm\033\\",
        "\033_Ga=q\033\\",
        "\033ktitle\033\\",
        "\033%@",
        "\033 G",
        "\x9b",
        "\x9a",
        "\xc2\x9b",
        "\xc2\x90",
        "\xe0\x82\x9b",
        "\033\033Z",
        "\033[2\033[21t",
    };
    for (size_t i = 0; i < COUNT(dropped); i++)
        cr_expect_str_eq(filtered(kept(str_format("a%sb", dropped[i]))), "ab|", "number %zu", i);
    cr_assert_str_eq(filtered("\033]never ended\nb"), "\nb|");
}

Test(launch_escapes, a_program_that_waits_for_an_answer_gets_ours)
{
    cr_assert_str_eq(filtered("\033[6n\033[c"), "|\033[1;1R\033[?62c");
}

/* Dropping one part must never join its neighbours into a sequence that would have been dropped. */
Test(launch_escapes, what_goes_through_would_go_through_again)
{
    const char alphabet[] = "\033\033\033[[]?;126nchtZP\\\a\n\005\xc2\x9b (";
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        char output[200];
        for (size_t i = 0; i < sizeof output; i++)
            output[i] = alphabet[((seed = seed * 1103515245 + 12345) >> 16) % sizeof alphabet];
        AUTO_BUF struct buf once = {0}, twice = {0}, answers = {0};
        escapes_filter(&(struct escapes){0}, output, sizeof output, &once, &answers);
        escapes_filter(&(struct escapes){0}, once.data, once.len, &twice, &answers);
        cr_assert_str_eq(buf_text(&twice), buf_text(&once), "round %d", round);
    }
}
