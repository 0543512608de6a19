#include "engine/children.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/file.h"

void children_adopt(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

size_t children_list(pid_t *pids, size_t max)
{
    AUTO_FREE char *path = str_format("/proc/self/task/%d/children", (int)getpid());
    AUTO_BUF struct buf text = {0};
    AUTO_STRV struct strv words = {0};
    file_read(path, 1 << 20, &text, NULL);
    strv_split(&words, buf_text(&text), " \n");
    size_t count = 0;
    for (; count < words.len && count < max; count++)
        pids[count] = (pid_t)strtol(words.items[count], NULL, 10);
    return count;
}
