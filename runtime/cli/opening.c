#include "cli/opening.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

int cli_enter(struct session *session, const char *dir, struct error *err)
{
    session->say = cli_say;
    if (session_open(session, err) < 0 || session_enter(session, dir, err) < 0)
        return -1;
    session_recover(session);
    return 0;
}

/* No flag, setting or pipe can give this answer. */
static bool person_agrees(const struct strv *commands, const struct error *why)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return false;
    cli_say("%s", why->message);
    cli_say("these commands would install it, with all the rights of your account:");
    STRV_EACH (command, commands)
        cli_say("    %s", command);
    fputs("Run them? Type yes: ", stderr);
    char answer[16] = "";
    return read(STDIN_FILENO, answer, sizeof answer - 1) > 0 &&
           str_in(str_lower(str_trim(answer)), STR_LIST("yes", "y"));
}

static int install(const struct strv *commands, struct error *err)
{
    AUTO_CLOSE int messages = dup(STDERR_FILENO);
    STRV_EACH (command, commands) {
        struct proc_spec spec = {
            .argv = STR_LIST("/bin/sh", "-c", command), .dir = "/", .out = messages};
        pid_t pid = proc_spawn(&spec, NULL);
        if (pid < 0 || proc_wait(pid) != 0)
            return error_wrap(err, "`%s` failed", command);
    }
    return 0;
}

int cli_check(struct session *session, struct error *err)
{
    if (session->config.off || session_check(session, err) == 0)
        return 0;
    AUTO_STRV struct strv commands = {0};
    if (err->code == ENOENT)
        session->fence.backend->install(&session->admission, &commands);
    if (!commands.len)
        return -1;
    AUTO_FREE char *lines = strv_join(&commands, "\n");
    str_take(&err->fix, session_with_off_switch(session, lines));
    if (!person_agrees(&commands, err) || install(&commands, err) < 0)
        return -1;
    error_clear(err);
    return session_check(session, err);
}

void cli_announce(const struct session *session)
{
    const struct checked_fence *fence = &session->fence;
    if (session->config.off)
        cli_say("launches are not fenced: runner.sandbox.off is set in %s", session->config.file);
    else if (!fence->evidence.tested)
        cli_say("warning: %s %s is untested (tested: %s); its trial launch passed",
                fence->backend->name, fence->evidence.version, fence->backend->tested_versions);
}

static int require_lane(int found, const char *name, struct error *err)
{
    if (found != 0)
        return found < 0 ? -1 : 0;
    error_set(err, "there is no record of a lane named %s", name);
    return error_fix(err, "abcd-fence status lists the lanes");
}

int cli_find_lane(struct session *session, const char *name, struct lane *lane, struct error *err)
{
    return require_lane(lane_find(lane, &session->repo, name, err), name, err);
}

int cli_take_lane(struct session *session, const char *name, struct lane *lane, struct error *err)
{
    /* Looked for first, so that a wrong name creates no lock. */
    if (cli_find_lane(session, name, lane, err) < 0)
        return -1;
    lane_free(lane);
    return require_lane(session_take_lane(session, name, true, lane, err), name, err);
}
