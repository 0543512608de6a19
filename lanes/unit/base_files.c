#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"
#include "base/proc.h"
#include "support.h"

TestSuite(files, .init = scratch_make, .fini = scratch_remove);

#ifdef __linux__
/* This folder of a process that has ended still opens, and then fails to be read. */
Test(files, a_failed_read_is_not_the_end_of_a_folder)
{
    AUTO_STRV struct strv names = {0};
    AUTO_ERROR struct error err = {0};
    pid_t child = proc_spawn(&(struct proc_spec){.argv = STR_LIST("true")}, NULL);
    cr_assert_gt(child, 0);
    while (!proc_ended(child))
        usleep(1000);
    AUTO_FREE char *folder = str_format("/proc/%d/net", (int)child);
    AUTO_CLOSE int opened = dir_open(folder, NULL);
    cr_assert_geq(opened, 0);
    cr_assert_eq(dir_list(folder, &names, &err), -1);
    cr_assert_eq(err.code, EINVAL);
    cr_assert_eq(dir_copy(folder, scratch("copy"), NULL), -1);
    proc_wait(child);
}
#endif

Test(files, untrusted_read_refuses_links_fifos_and_size)
{
    AUTO_BUF struct buf text = {0};
    AUTO_ERROR struct error err = {0};
    const char *real = scratch_file("dir/real", "12345");
    cr_assert_eq(symlink(real, scratch("link")), 0);
    cr_assert_eq(symlink(scratch("dir"), scratch("via")), 0);
    cr_assert_eq(mkfifo(scratch("fifo"), 0600), 0);

    cr_assert_eq(file_read_untrusted(scratch("link"), 99, &text, &err), -1);
    cr_assert_eq(file_read_untrusted(scratch("via/real"), 99, &text, &err), -1);
    cr_assert_eq(file_read_untrusted(scratch("fifo"), 99, &text, &err), -1);
    assert_contains(err.message, "not a regular file");
    cr_assert_eq(file_read_untrusted(real, 4, &text, &err), -1);
    cr_assert_eq(err.code, EFBIG);
    cr_assert_eq(file_read_untrusted(real, 5, &text, &err), 0);
    cr_assert_str_eq(text.data, "12345");
}

Test(files, a_pointer_names_the_path_on_its_first_line)
{
    const char *dir = scratch_dir("tree");
    scratch_file("tree/crlf", "gitdir: ../git dir \r\nmore\n");
    scratch_file("tree/bare", "gitdir: \n");
    scratch_file("tree/empty", "");
    cr_assert_str_eq(kept(file_read_pointer(dir, "crlf", "gitdir: ")), scratch("git dir "));
    cr_assert_null(file_read_pointer(dir, "crlf", "ref: "));
    cr_assert_null(file_read_pointer(dir, "bare", "gitdir: "));
    cr_assert_null(file_read_pointer(dir, "empty", ""));
    cr_assert_null(file_read_pointer(dir, "missing", ""));
}

Test(files, write_replaces_a_link_and_never_follows_one)
{
    const char *victim = scratch_file("dir/victim", "mine");
    cr_assert_eq(symlink(victim, scratch("link")), 0);
    cr_assert_eq(symlink(scratch("dir"), scratch("via")), 0);
    cr_assert_eq(file_write_text(scratch("link"), "new", NULL), 0);
    cr_assert_eq(file_write_text(scratch("via/victim"), "new", NULL), -1);
    cr_assert_eq(dir_make(scratch("via/sub"), 0700, NULL), -1);
    cr_assert_eq(dir_remove(scratch("via/victim"), NULL), -1);
    cr_assert_str_eq(contents(victim), "mine");
}

Test(files, remove_takes_deep_and_read_only_trees_but_no_link_target)
{
    const char *victim = scratch_file("outside/victim", "mine");
    int at = open(scratch_dir("tree"), O_RDONLY);
    for (int depth = 0; depth < 3000; depth++) {
        cr_assert_eq(mkdirat(at, "d", 0700), 0);
        cr_assert_eq(symlinkat(scratch("outside"), at, "link"), 0);
        int next = openat(at, "d", O_RDONLY);
        fchmod(at, 0500);
        close(at);
        at = next;
    }
    close(at);
    cr_assert_eq(dir_remove(scratch("tree"), NULL), 0);
    cr_assert_not(path_exists(scratch("tree")));
    cr_assert_str_eq(contents(victim), "mine");
}

static int visit_all(const struct dir_entry *entry, void *context, struct error *err)
{
    (void)entry, (void)context, (void)err;
    return 0;
}

/* Its names can be read but nothing else of them, so a search would miss what they are. */
Test(files, a_walk_fails_at_a_folder_that_cannot_be_entered)
{
    AUTO_ERROR struct error err = {0};
    uid_t self = geteuid();
    scratch_file("tree/shut/.git", "gitdir: elsewhere\n");
    cr_assert(chmod(scratch("."), 0755) == 0 && chmod(scratch("tree"), 0755) == 0 &&
              chmod(scratch("tree/shut"), 0444) == 0);
    cr_assert_eq(seteuid(self ? self : 65534), 0);
    int result = dir_walk(scratch("tree"), visit_all, NULL, &err);
    cr_assert_eq(seteuid(self), 0);
    cr_assert_eq(result, -1);
    assert_contains(err.message, "tree/shut");
}

Test(files, copy_keeps_files_and_links)
{
    scratch_file("from/a/b", "text");
    cr_assert_eq(symlink("a/b", scratch("from/link")), 0);
    cr_assert_eq(dir_copy(scratch("from"), scratch("to"), NULL), 0);
    cr_assert_not(path_is_file(scratch("to/link")));
    cr_assert_str_eq(contents(scratch("to/link")), "text");
}

Test(files, resolve_follows_links_even_to_what_is_missing)
{
    scratch_dir("a/b");
    cr_assert_eq(symlink("a/b", scratch("link")), 0);
    cr_assert_eq(symlink("gone", scratch("dangling")), 0);
    cr_assert_str_eq(kept(path_resolve(scratch("link/../x/./y"))), scratch("a/x/y"));
    cr_assert_str_eq(kept(path_resolve(scratch("dangling"))), scratch("gone"));
    cr_assert(path_within("/a/b", "/a"));
    cr_assert_not(path_within("/ab", "/a"));
}

Test(files, a_child_gets_its_input_and_a_deadline)
{
    AUTO_BUF struct buf input = {0};
    AUTO_BUF struct buf out = {0};
    while (input.len < 1 << 20)
        buf_adds(&input, "0123456789");
    cr_assert_eq(proc_check(&(struct proc_spec){.argv = STR_LIST("cat")}, &input, 0, &out, NULL),
                 0);
    cr_assert_str_eq(out.data, input.data);

    AUTO_RESULT struct proc_result result = {0};
    struct proc_spec sleeper = {.argv = STR_LIST("sleep", "60")};
    cr_assert_eq(proc_run(&sleeper, NULL, 50, &result, NULL), 0);
    cr_assert(result.timed_out);

    AUTO_ERROR struct error err = {0};
    cr_assert_eq(proc_spawn(&(struct proc_spec){.argv = STR_LIST(scratch("none"))}, &err), -1);
    cr_assert_eq(err.code, ENOENT);
}
