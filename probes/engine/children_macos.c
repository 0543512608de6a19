#include "engine/children.h"

#include <libproc.h>
#include <unistd.h>

/* Orphans go to launchd here. They end with their worker's process group instead. */
size_t children_list(pid_t *pids, size_t max)
{
    int bytes = proc_listpids(PROC_PPID_ONLY, (uint32_t)getpid(), pids, (int)(max * sizeof *pids));
    size_t count = 0;
    for (size_t i = 0; bytes > 0 && i < (size_t)bytes / sizeof *pids; i++)
        if (pids[i] > 0)
            pids[count++] = pids[i];
    return count;
}
