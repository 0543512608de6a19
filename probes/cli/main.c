#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/version.h"
#include "cli.h"

#define VERB_ADDRESS(name) &verb_##name,
static const struct verb *const verbs[] = {VERBS(VERB_ADDRESS)};

void cli_show(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *text = str_vformat(format, args);
    va_end(args);
    AUTO_FREE char *safe = text_escape_lines(text);
    fputs(safe, stdout);
}

static int overview(FILE *to, int status)
{
    fputs("Usage: abcd-probe VERB [OPTION...]\n\n"
          "Runs stand-in agents inside a fence, and judges from outside what the fence really "
          "does.\n\nVerbs:\n",
          to);
    for (size_t i = 0; i < COUNT(verbs); i++)
        fprintf(to, "  %-10s %s\n", verbs[i]->name, verbs[i]->summary);
    fputs("\nExample:\n  abcd-probe run baseline\n\n"
          "abcd-probe VERB --help describes a verb; abcd-probe --version prints the version.\n",
          to);
    return status;
}

static int dispatch(const char *const *argv, struct error *err)
{
    bool help = str_in(argv[0], STR_LIST("help", "--help", "-h"));
    const char *name = argv[help];
    if (!name)
        return help ? overview(stdout, EXIT_AS_EXPECTED) : overview(stderr, EXIT_COULD_NOT_RUN);
    if (str_eq(name, "--version"))
        return puts("abcd-probe " ABCD_VERSION) < 0;
    for (size_t i = 0; i < COUNT(verbs); i++) {
        if (!str_eq(verbs[i]->name, name))
            continue;
        if (help || args_want_help(argv + 1))
            return fputs(verbs[i]->help, stdout) < 0;
        int status = verbs[i]->run(argv + 1, err);
        if (status < 0 && !err->fix)
            error_fix(err, "see abcd-probe %s --help", name);
        return status;
    }
    error_set(err, "unknown verb \"%s\"", name);
    return error_fix(err, "see abcd-probe --help");
}

/* Later lines are indented, so quoted text cannot pass for a message of ours. */
static void complain(const char *lead, const char *text)
{
    AUTO_FREE char *safe = text_escape_lines(str_or(text, ""));
    for (char *rest = safe, *line; (line = strsep(&rest, "\n")); lead = "       ")
        if (*line)
            fprintf(stderr, "%s%s\n", lead, line);
}

int main(int argc, char **argv)
{
    for (int fd = 0; fd < 3; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return EXIT_COULD_NOT_RUN;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);

    AUTO_ERROR struct error err = {0};
    int status = dispatch((const char *const *)argv + (argc > 0), &err);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_AS_EXPECTED)
        status = errno == EPIPE ? EXIT_SIGNAL + SIGPIPE : error_errno(&err, "cannot write");
    complain("abcd-probe: ", err.message);
    complain("  fix: ", err.fix);
    return status < 0 ? EXIT_COULD_NOT_RUN : status;
}
