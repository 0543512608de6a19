#include "launch/escapes.h"

#include <string.h>

#include "base/text.h"

#define ESC '\033'
#define NUMBERS "0123456789;:"

/* Cursor keys, wrapping, the cursor, the second screen, the mouse, pastes and whole frames. */
static const char *const modes[] = {"1",    "5",    "7",    "12",   "25",   "47",   "1000", "1002",
                                    "1003", "1006", "1047", "1048", "1049", "2004", "2026", NULL};

/* Each mode is judged alone: programs set several at once. */
static void pass_modes(const char *numbers, char final, struct buf *screen)
{
    AUTO_STRV struct strv asked = {0};
    strv_split(&asked, numbers, ";hl");
    STRV_EACH (mode, &asked)
        if (str_in(mode, modes))
            buf_addf(screen, "\033[?%s%c", mode, final);
}

/* `body` is what follows ESC [. */
static void pass_control(const char *body, struct buf *screen, struct buf *answers)
{
    const char *rest = body + strspn(body, NUMBERS);
    if ((!rest[1] && strchr("@ABCDEFGHIJKLMPSTXZ`abdefgmrsu", *rest)) || str_eq(rest, " q") ||
        str_in(body, STR_LIST("4h", "4l", "!p")))
        buf_addf(screen, "\033[%s", body);
    else if (*body == '?' && str_in(body + 1 + strspn(body + 1, NUMBERS), STR_LIST("h", "l")))
        pass_modes(body + 1, body[strlen(body) - 1], screen);
    else if (str_in(body, STR_LIST("c", "0c")))
        buf_adds(answers, "\033[?62c");
    else if (str_eq(body, "6n"))
        buf_adds(answers, "\033[1;1R");
}

/* Each of these two returns whether it is done with what is held. */
static bool pass_sequence(struct escapes *state, struct buf *screen, struct buf *answers)
{
    const char *body = state->held + 1;
    char last = state->held[state->len - 1];
    if (*body == '[' ? state->len == 2 || last < '@' : last < '0')
        return false;
    if (*body == '[')
        pass_control(body + 1, screen, answers);
    else if (strchr("]PX^_k", *body))
        state->in_string = true;
    else if (strchr("78DEHMc=>", *body) || str_in(body, STR_LIST("(B", "(0", ")B", ")0")))
        buf_adds(screen, state->held);
    return true;
}

static bool pass_character(const struct escapes *state, struct buf *screen)
{
    unsigned code;
    if (!text_char(state->held, state->len, &code))
        return state->len == 4;
    if (code >= 0xa0 || (code >= ' ' && code < 0x7f) || (code >= '\a' && code <= '\017'))
        buf_adds(screen, state->held);
    return true;
}

void escapes_filter(struct escapes *state, const char *bytes, size_t len, struct buf *screen,
                    struct buf *answers)
{
    for (size_t i = 0; i < len; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (state->in_string && byte != '\a' && byte != ESC && byte != '\n')
            continue;
        bool ends_string = state->in_string && byte == '\a';
        state->in_string = false;
        if (ends_string)
            continue;
        bool goes_on = state->held[0] == ESC ? byte >= ' ' && byte < 0x7f : (byte & 0xc0) == 0x80;
        if (!goes_on || state->len == sizeof state->held - 1)
            state->len = 0;
        state->held[state->len++] = (char)byte;
        state->held[state->len] = '\0';
        if (state->held[0] == ESC ? pass_sequence(state, screen, answers)
                                  : pass_character(state, screen))
            state->len = 0;
    }
}
