#include "audit/search.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audit/names.h"
#include "base/dir.h"
#include "base/path.h"
#include "base/text.h"

enum {
    FIRST_READ = 16 << 10, /* enough to tell a binary file */
    EXAMPLES_MAX = 3,
    PROGRESS_EVERY = 2048,
};

#define UNREADABLE "could not be read"

struct walk {
    struct search *search;
    char *bytes;
    dev_t device;
    struct strv followed; /* the folders that links led to */
    bool stopped;
};

/* A file by its real path, and by the name that its program knows it by: see names_store. */
struct place {
    const char *real;
    const char *logical;
    int depth;
};

static void visit(struct walk *walk, int parent, const char *name, struct place place);

static void omit(struct search *search, const char *reason, const char *path)
{
    size_t i = 0;
    while (i < search->omission_count && !str_eq(search->omissions[i].reason, reason))
        i++;
    if (i == search->omission_count)
        APPEND(search->omissions, search->omission_count)->reason = reason;
    if (search->omissions[i].count++ < EXAMPLES_MAX)
        strv_push(&search->omissions[i].first, path);
}

/* What vanished meanwhile holds nothing. */
static void omit_failed(struct search *search, const char *path)
{
    if (errno != ENOENT)
        omit(search, UNREADABLE, path);
}

/* The file's text, or "" where it is binary. It lasts until the next call. */
static const char *read_text(struct walk *walk, int fd, const char *path, off_t size)
{
    char *bytes = walk->bytes;
    ssize_t got = read(fd, bytes, FIRST_READ), more = 0;
    bool wide = got >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    if (got > 0 && !wide && memchr(bytes, '\0', (size_t)got)) {
        omit(walk->search, "binary files, judged by their names alone", path);
        return "";
    }
    while (got > 0 && got < size &&
           (more = read(fd, bytes + got, (size_t)(SEARCH_READ_MAX - got))) > 0)
        got += more;
    if (got < 0 || more < 0) {
        omit(walk->search, UNREADABLE, path);
        return "";
    }
    if (size > SEARCH_READ_MAX)
        omit(walk->search, "large files, past their first MiB", path);
    bytes[got] = '\0';
    if (wide) {
        AUTO_BUF struct buf text = {0};
        buf_add(&text, bytes, (size_t)got);
        if (text_decode(&text, NULL) < 0)
            omit(walk->search, UNREADABLE, path);
        got = text.len < SEARCH_READ_MAX ? (ssize_t)text.len : SEARCH_READ_MAX;
        memcpy(bytes, buf_text(&text), (size_t)got);
        bytes[got] = '\0';
    }
    for (char *zero = bytes; (zero = memchr(zero, '\0', (size_t)(bytes + got - zero)));)
        *zero = '\n';
    return bytes;
}

/* The real path of the store's folder, unless a link stands between the two. */
static char *holder_of(struct place place, const struct store *store)
{
    const char *below = place.logical + strlen(store->name);
    size_t len = strlen(place.real);
    return str_ndup(place.real, str_ends(place.real, below) ? len - strlen(below) : len);
}

static void visit_file(struct walk *walk, int parent, const char *name, struct place place,
                       const struct stat *info)
{
    struct search *search = walk->search;
    if (++search->files % PROGRESS_EVERY == 0)
        walk->stopped = !search->progress(search->files);
    if (info->st_size == 0)
        return;
    bool whole;
    const struct store *store = names_store(place.logical, &whole);
    AUTO_CLOSE int fd = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        omit_failed(search, place.real);
        return;
    }
    const char *text = store && !store->needs ? "" : read_text(walk, fd, place.real, info->st_size);
    const char *kind = store && strstr(text, str_or(store->needs, ""))
                           ? store->kind
                           : content_secret(text, names_scrutiny(place.logical));
    if (kind)
        *APPEND(search->findings, search->finding_count) = (struct finding){
            str_dup(place.real), store && whole ? holder_of(place, store) : str_dup(place.real),
            kind, info->st_ino, info->st_size};
}

static void visit_folder(struct walk *walk, int parent, const char *name, struct place place)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        omit_failed(walk->search, place.real);
        fd_close(&fd);
        return;
    }
    for (const struct dirent *entry; errno = 0, !walk->stopped && (entry = readdir(folder));) {
        if (str_in(entry->d_name, STR_LIST(".", "..")))
            continue;
        AUTO_FREE char *real = path_join(place.real, entry->d_name);
        AUTO_FREE char *logical =
            *place.logical ? path_join(place.logical, entry->d_name) : str_dup(entry->d_name);
        visit(walk, fd, entry->d_name, (struct place){real, logical, place.depth + 1});
    }
    if (errno)
        omit_failed(walk->search, place.real);
    closedir(folder);
}

/* Starts afresh at `real`, on whichever filesystem that is. */
static void visit_root(struct walk *walk, struct place place)
{
    struct stat info;
    dev_t before = walk->device;
    if (lstat(place.real, &info) < 0) {
        omit_failed(walk->search, place.real);
        return;
    }
    walk->device = info.st_dev;
    if (!S_ISLNK(info.st_mode))
        visit(walk, AT_FDCWD, place.real, place);
    walk->device = before;
}

/* A dotfiles manager links settings and stores into place, so those links are followed. */
static void visit_link(struct walk *walk, struct place place)
{
    bool whole;
    AUTO_FREE char *target = path_resolve(place.real);
    bool folder = path_is_dir(target);
    bool follows = folder ? *place.logical == '.' && place.depth <= 3 &&
                                !path_within(walk->search->home, target) &&
                                !path_within(place.real, target)
                          : names_store(place.logical, &whole) ||
                                names_scrutiny(place.logical) == SCRUTINY_PRIVATE;
    if (follows && !strv_has(&walk->followed, target)) {
        if (folder)
            strv_push(&walk->followed, target);
        visit_root(walk, (struct place){target, place.logical, place.depth});
    } else if (!follows && (folder || path_is_file(target)) &&
               !path_within_any(target, strv_list(&walk->search->roots))) {
        omit(walk->search, "links that lead elsewhere", place.real);
    }
}

static void visit(struct walk *walk, int parent, const char *name, struct place place)
{
    struct stat info;
    if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) < 0) {
        omit_failed(walk->search, place.real);
    } else if (S_ISREG(info.st_mode)) {
        visit_file(walk, parent, name, place, &info);
    } else if (S_ISLNK(info.st_mode)) {
        visit_link(walk, place);
    } else if (S_ISDIR(info.st_mode)) {
        /* A folder that was asked for is searched, whatever it is, and at its own turn. */
        bool asked = strv_has(&walk->search->roots, place.real);
        const char *reason = asked                         ? NULL
                             : info.st_dev != walk->device ? "other filesystems"
                             : place.depth > DIR_DEPTH_MAX ? "folders nested too deep"
                                                           : names_passed_over(place.logical);
        if (reason)
            omit(walk->search, reason, place.real);
        else if (!asked || parent == AT_FDCWD)
            visit_folder(walk, parent, name, place);
    }
}

static void visit_moved(struct walk *walk)
{
    for (const struct moved_store *moved = names_moved; moved->variable; moved++) {
        AUTO_STRV struct strv values = {0};
        AUTO_FREE char *usual = path_join(walk->search->home, moved->logical);
        strv_split(&values, getenv(moved->variable), ":");
        STRV_EACH (value, &values) {
            AUTO_FREE char *real = path_resolve(value);
            if (*value == '/' && !str_eq(value, usual) && !path_within(walk->search->home, real))
                visit_root(walk, (struct place){real, moved->logical, 1});
        }
    }
}

static int compare_findings(const void *a, const void *b)
{
    const struct finding *one = a, *other = b;
    int order = strcmp(one->path, other->path);
    return order ? order : strcmp(one->kind, other->kind);
}

/* A file that links lead to is met more than once. */
static void sort_findings(struct search *search)
{
    size_t kept = 0;
    if (search->finding_count)
        qsort(search->findings, search->finding_count, sizeof *search->findings, compare_findings);
    for (size_t i = 0; i < search->finding_count; i++) {
        struct finding finding = search->findings[i];
        if (kept && str_eq(finding.path, search->findings[kept - 1].path)) {
            free(finding.path);
            free(finding.holder);
        } else {
            search->findings[kept++] = finding;
        }
    }
    search->finding_count = kept;
}

int search_run(struct search *search, const struct strv *more, struct error *err)
{
    AUTO_FREE char *bytes = mem_alloc(SEARCH_READ_MAX + 1);
    struct walk walk = {search, bytes};
    strv_add(&search->roots, search->home);
    STRV_EACH (root, more)
        strv_add(&search->roots, root);
    STRV_EACH (root, &search->roots) {
        if (access(root, R_OK) < 0)
            return error_errno(err, "cannot search %s", root);
    }
    STRV_EACH (root, &search->roots) {
        const char *below = path_within(root, search->home) ? root + strlen(search->home) : NULL;
        visit_root(&walk, (struct place){root, below ? below + (*below == '/') : root});
    }
    visit_moved(&walk);
    strv_free(&walk.followed);
    sort_findings(search);
    return walk.stopped ? error_set(err, "interrupted") : 0;
}

void search_free(struct search *search)
{
    for (size_t i = 0; i < search->finding_count; i++) {
        free(search->findings[i].path);
        free(search->findings[i].holder);
    }
    for (size_t i = 0; i < search->omission_count; i++)
        strv_free(&search->omissions[i].first);
    free(search->findings);
    free(search->omissions);
    strv_free(&search->roots);
}
