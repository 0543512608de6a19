#include "support.h"

#include <signal.h>
#include <stdlib.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"

static const char *root;
static struct strv owned_by_test;

const char *kept(char *owned)
{
    if (owned)
        strv_take(&owned_by_test, owned);
    return owned;
}

void scratch_make(void)
{
    signal(SIGPIPE, SIG_IGN);
    root = kept(dir_make_temp(str_or(getenv("TMPDIR"), "/tmp"), "abcd-unit-", NULL));
    if (!root)
        abort();
    setenv("HOME", root, 1);
    for (const char *const *kind = STR_LIST("CONFIG", "DATA", "STATE", "CACHE"); *kind; kind++)
        unsetenv(kept(str_format("XDG_%s_HOME", *kind)));
}

void scratch_remove(void)
{
    dir_remove(root, NULL);
}

const char *scratch(const char *relative)
{
    return *relative ? kept(path_join(root, relative)) : root;
}

const char *scratch_file(const char *relative, const char *text)
{
    const char *path = scratch(relative);
    cr_assert_eq(dir_make_parent(path, 0755, NULL), 0);
    cr_assert_eq(file_write(path, text, strlen(text), 0644, NULL), 0);
    return path;
}

const char *scratch_dir(const char *relative)
{
    cr_assert_eq(dir_make(scratch(relative), 0755, NULL), 0);
    return scratch(relative);
}

const char *contents(const char *path)
{
    struct buf text = {0};
    cr_assert_eq(file_read(path, 1 << 24, &text, NULL), 0, "cannot read %s", path);
    return kept(buf_steal(&text));
}
