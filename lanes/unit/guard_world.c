#include "guard_world.h"

#include <stdlib.h>

#include "base/proc.h"

#define RUN_DIR "project/.abcd/.work.local/run/1/fix"

static struct guard *guard;
static bool fenced;

const char *world_shell(const char *line)
{
    AUTO_ERROR struct error err = {0};
    struct buf out = {0};
    struct proc_spec spec = {.argv = STR_LIST("sh", "-ec", line), .dir = scratch("lanes/fix")};
    cr_assert_eq(proc_check(&spec, NULL, 60000, &out, &err), 0, "%s", err.message);
    return kept(str_trim(buf_steal(&out)));
}

void guard_world_make(void)
{
    scratch_make();
    for (const char *const *name = STR_LIST("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                            "GIT_CONFIG_GLOBAL", "CLAUDE_CONFIG_DIR");
         *name; name++)
        unsetenv(*name);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    setenv("TMPDIR", scratch_dir("fence/1/tmp"), 1);
    setenv("ABCD_FENCE_RECEIPT", scratch(RUN_DIR "/receipt.json"), 1);
    scratch_file(".gitconfig", "[user]\nname = Test\nemail = test@example.test\n");
    scratch_dir("lanes/fix");
    world_shell("git init -q ~/project\n"
                "git -C ~/project commit -q --allow-empty -m first\n"
                "git -C ~/project config core.hooksPath .githooks\n"
                "git -C ~/project worktree add -q ~/lanes/fix\n"
                "git -C ~/project worktree add -q ~/lanes/other\n"
                "mkdir -p ~/" RUN_DIR " ~/notes/old ~/dotfiles ~/.claude .abcd .githooks\n"
                "mkdir -p src docs build/objects scripts vendor/lib/.git\n"
                "touch src/main.c src/util.c 'docs/a b.md'\n"
                "touch a.o b.o notes.txt opencode.json .githooks/pre-commit ~/notes/today.txt\n"
                "ln -s dotfiles/zshrc ~/.zshrc\n"
                "ln -s ~/notes outside-link\n"
                "ln -s ~/project/.git/hooks hooks-link\n");
    scratch_file("lanes/fix/scripts/test.sh",
                 "#!/bin/sh\nwork=$(mktemp -d)\ncd \"$work\"\n"
                 "python3 -c pass > \"$work/log\"\nrm -rf \"$work\"\n");
    scratch_file("lanes/fix/scripts/release.sh", "#!/usr/bin/env bash\nmake\ngit push --force\n");
    scratch_file("lanes/fix/scripts/outer.sh", "sh scripts/outer.sh\nscripts/release.sh\n");
}

void guard_world_remove(void)
{
    guard_close(&guard);
    scratch_remove();
}

struct guard *world_guard(void)
{
    AUTO_ERROR struct error err = {0};
    if (!guard)
        guard = guard_open(&(struct guard_options){scratch("lanes/fix"),
                                                   world_shell("git rev-parse HEAD"),
                                                   STR_LIST(scratch(RUN_DIR)), fenced},
                           &err);
    cr_assert_not_null(guard, "%s", err.message);
    return guard;
}

void world_fence(void)
{
    guard_close(&guard);
    fenced = true;
}

const char *judged(const char *line)
{
    AUTO(verdict_free) struct verdict verdict = guard_judge(world_guard(), line);
    return verdict.command ? "allow" : kept(verdict_message(&verdict));
}
