#include "base/args.h"
#include "support.h"

/* "flag value [values] [operands] [command]", or the error's message. */
static const char *parsed(const char *line)
{
    bool flag = false;
    const char *value = NULL;
    AUTO_STRV struct strv argv = {0}, values = {0}, operands = {0}, command = {0};
    AUTO_ERROR struct error err = {0};
    const struct args_option options[] = {
        {"--flag", .flag = &flag}, {"--one", .value = &value}, {"--many", .values = &values}, {0}};
    strv_split(&argv, line, " ");
    if (args_parse(strv_list(&argv), options, &operands, &command, &err) < 0)
        return kept(str_dup(err.message));
    return kept(str_format("%d %s [%s] [%s] [%s]", flag, value ? value : "none",
                           kept(strv_join(&values, ",")), kept(strv_join(&operands, ",")),
                           kept(strv_join(&command, ","))));
}

Test(args, options_stand_among_operands_until_two_dashes)
{
    cr_expect_str_eq(parsed(""), "0 none [] [] []");
    cr_expect_str_eq(parsed("a --one x - --flag --many=p=q --many -1"), "1 x [p=q,-1] [a,-] []");
    cr_expect_str_eq(parsed("--one= -- --flag -- b"), "0  [] [] [--flag,--,b]");
}

Test(args, each_misuse_is_named)
{
    cr_expect_str_eq(parsed("--fla"), "unknown option --fla");
    cr_expect_str_eq(parsed("-f"), "unknown option -f");
    cr_expect_str_eq(parsed("--flag=no"), "--flag takes no value");
    cr_expect_str_eq(parsed("--one"), "--one needs a value");
    cr_expect_str_eq(parsed("--one --flag"), "--one needs a value");
    cr_expect_str_eq(parsed("--one a --one b"), "--one is given twice");

    AUTO_ERROR struct error err = {0};
    cr_expect_eq(args_parse(STR_LIST("a"), (struct args_option[]){{0}}, NULL, NULL, &err), -1);
    cr_expect_str_eq(err.message, "unexpected argument \"a\"");
}

Test(args, help_counts_only_before_two_dashes)
{
    cr_expect(args_want_help(STR_LIST("a", "-h")));
    cr_expect_not(args_want_help(STR_LIST("--", "make", "--help")));
}
