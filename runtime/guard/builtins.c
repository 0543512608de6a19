#include "guard/builtins.h"

#include <string.h>

#include "guard/assign.h"
#include "guard/interpreters.h"

static struct dirs judge_cd(const struct call *call)
{
    struct scan *scan = call->scan;
    struct options options = options_leading(&scan->pool, call->args, "");
    const char *text = words_text(options.operands, 0);
    bool is_cd = str_eq(call->name, "cd");
    if (is_cd && options.operands.len == 0)
        return dirs_enter(scan, call->shell.dirs, word_of(scan->places->home));
    bool searched = strstr(scan->line, "CDPATH") && *text != '/' && *text != '.';
    if (options.operands.len != 1 || searched || str_eq(text, "-") ||
        (!is_cd && (*text == '+' || options.names.len)))
        return (struct dirs){.unknown = true};

    struct dirs dirs = dirs_enter(scan, call->shell.dirs, options.operands.at[0]);
    /* With -P, .. is the parent of where a link leads. */
    dirs.unknown |= options_has(&options, "-P") && strstr(text, "..");
    return dirs;
}

static bool has_word(struct words words, const char *texts)
{
    EACH_WORD (word, words)
        if (list_has(texts, word->text))
            return true;
    return false;
}

static void judge_settings(const struct call *call)
{
    bool defines = false;
    EACH_WORD (word, call->args)
        defines |= strpbrk(word->text, "=" MARKS) != NULL;
    bool turns_on = (str_eq(call->name, "shopt") && has_word(call->args, "-s -qs -sq -so -os")) ||
                    (list_has("set setopt", call->name) && !has_word(call->args, "+o"));
    if ((str_eq(call->name, "alias") && defines) ||
        (turns_on && has_word(call->args, "expand_aliases posix aliases")))
        scan_deny(call->scan, RULE_ALIAS, "An alias changes what later words run.");
    call->scan->wrote |= turns_on && has_word(call->args, "dotglob nocaseglob globstar globdots");
}

/* Notes each operand that bash will evaluate: as arithmetic, or as a name with an index. */
static void judge_names(const struct call *call)
{
    struct scan *scan = call->scan;
    bool declares = list_has("declare typeset local export readonly", call->name);
    bool reads = list_has("read mapfile readarray", call->name);
    struct options options = options_leading(&scan->pool, call->args, "-v");
    struct words names = options.operands;
    if (list_has("printf test [", call->name))
        names = options_values(&scan->pool, &options, "-v");
    else if (!declares && !reads && !str_eq(call->name, "unset"))
        names.len = 0;

    scan->arithmetic |= str_eq(call->name, "let") || (declares && options_has(&options, "-i -n"));
    EACH_WORD (name, names) {
        scan->arithmetic |=
            name->text[strcspn(name->text, "=[" MARKS)] != '=' && strpbrk(name->text, "[" MARKS);
        if (declares)
            assign_judge(scan, call->shell, *name);
    }
}

bool builtins_judge(const struct call *call, struct flow *flow)
{
    struct scan *scan = call->scan;
    struct words operands = words_from(call->args, str_eq(words_text(call->args, 0), "--"));
    judge_settings(call);
    judge_names(call);
    if (list_has("cd pushd", call->name)) {
        flow->ok = judge_cd(call);
    } else if (str_eq(call->name, "popd")) {
        flow->ok = (struct dirs){.unknown = true};
    } else if (str_eq(call->name, "exit")) {
        *flow = (struct flow){0};
    } else if (str_eq(call->name, "eval")) {
        *flow = scan_code(scan, call->shell, words_join(&scan->pool, operands));
    } else if (str_eq(call->name, "trap") && operands.len > 1) {
        scan_code(scan, call->shell, operands.at[0].text);
    } else if (list_has("source .", call->name) && operands.len) {
        interpreters_judge_script(call, operands.at[0], false);
    } else {
        return false;
    }
    return true;
}
