#include "engine/children.h"

#include <stdlib.h>
#include <sys/wait.h>

#include "base/file.h"

size_t children_list(pid_t *pids, size_t max)
{
    AUTO_BUF struct buf text = {0};
    AUTO_STRV struct strv words = {0};
    file_read("/proc/thread-self/children", 1 << 20, &text, NULL);
    strv_split(&words, buf_text(&text), " \n");
    size_t count = 0;
    for (size_t i = 0; i < words.len && count < max; i++) {
        siginfo_t info;
        pids[count] = (pid_t)strtol(words.items[i], NULL, 10);
        /* /proc may be another namespace's, so the kernel confirms that it is our child. */
        count += waitid(P_PID, (id_t)pids[count], &info, WEXITED | WNOHANG | WNOWAIT) == 0;
    }
    return count;
}
