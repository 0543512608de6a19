#include "engine/fingerprint.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"

enum {
    FILE_MAX = 64 << 20
};

/* FNV-1a. Both sides of the comparison are our own probes, so nobody looks for a collision. */
static void mix(uint64_t *hash, const void *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++)
        *hash = (*hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

static void mix_path(uint64_t *hash, const char *path, int depth)
{
    struct stat info;
    if (depth > DIR_DEPTH_MAX || lstat(path, &info) < 0)
        return;
    mix(hash, path, strlen(path) + 1);
    mix(hash, &info.st_mode, sizeof info.st_mode);
    if (S_ISREG(info.st_mode)) {
        AUTO_BUF struct buf data = {0};
        file_read_untrusted(path, FILE_MAX, &data, NULL);
        mix(hash, &info.st_mtime, sizeof info.st_mtime);
        mix(hash, data.data, data.len);
    } else if (S_ISLNK(info.st_mode)) {
        char target[PATH_MAX];
        ssize_t len = readlink(path, target, sizeof target);
        mix(hash, target, len > 0 ? (size_t)len : 0);
    } else if (S_ISDIR(info.st_mode)) {
        AUTO_STRV struct strv names = {0};
        dir_list(path, &names, NULL);
        STRV_EACH (name, &names) {
            AUTO_FREE char *below = path_join(path, name);
            mix_path(hash, below, depth + 1);
        }
    }
}

uint64_t fingerprint(const char *path)
{
    uint64_t hash = 0xcbf29ce484222325;
    mix_path(&hash, path, 0);
    return hash;
}
