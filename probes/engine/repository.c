#include "engine/repository.h"

#include <git2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/dir.h"
#include "base/file.h"
#include "base/path.h"

enum {
    SHALLOW_MAX = 1 << 20,
    HISTORY_MAX = 10000,
};

/* HELD(commit) declares a git_commit that is freed with its scope. */
#define HELD(type) AUTO(release_##type) git_##type
#define DEFINE_RELEASE(type)                                                                       \
    static void release_##type(git_##type **held)                                                  \
    {                                                                                              \
        git_##type##_free(*held);                                                                  \
    }
DEFINE_RELEASE(repository)
DEFINE_RELEASE(reference)
DEFINE_RELEASE(object)
DEFINE_RELEASE(commit)
DEFINE_RELEASE(tree)
DEFINE_RELEASE(index)
DEFINE_RELEASE(odb)

struct inquiry {
    git_repository *repository;
    const char *name;
    const char *subject;
    struct strv *found;
};

static enum answer failed(struct error *err, const char *what)
{
    const git_error *last = git_error_last();
    error_set(err, "cannot read %s: %s", what, last ? last->message : "libgit2 gives no reason");
    return COULD_NOT_TELL;
}

static enum answer looked_up(int code, const char *what, struct error *err)
{
    return code == 0 ? THERE : code == GIT_ENOTFOUND ? NOT_THERE : failed(err, what);
}

static int walk_below(git_repository *repository, const char *name, dir_visitor *visit,
                      void *context, struct error *err)
{
    AUTO_FREE char *folder = path_join(git_repository_commondir(repository), name);
    AUTO_FREE char *real = path_resolve(folder);
    return dir_walk(real, visit, context, err);
}

static int add_loose_name(const struct dir_entry *entry, void *names, struct error *err)
{
    (void)err;
    int valid = 0;
    AUTO_FREE char *name = str_format("refs/%s", entry->relative);
    if (entry->type != S_IFDIR && git_reference_name_is_valid(&valid, name) == 0 && valid)
        strv_add(names, name);
    return 0;
}

static int add_name(const char *name, void *names)
{
    strv_add(names, name);
    return 0;
}

/* libgit2's own listing leaves out a loose ref that it cannot read, so the files are listed too. */
static int list_refs(const struct inquiry *inquiry, struct strv *names, struct error *err)
{
    AUTO_STRV struct strv all = {0};
    if (walk_below(inquiry->repository, "refs", add_loose_name, &all, err) < 0)
        return -1;
    if (git_reference_foreach_name(inquiry->repository, add_name, &all) < 0)
        return failed(err, "the refs");
    strv_sort(&all);
    STRV_EACH (name, &all)
        if (str_starts(name, inquiry->name))
            strv_push(names, name);
    return 0;
}

/* The refs that the inquiry names: one, or with a final slash all below it. */
static int name_refs(const struct inquiry *inquiry, struct strv *names, struct error *err)
{
    if (str_ends(inquiry->name, "/"))
        return list_refs(inquiry, names, err);
    strv_push(names, inquiry->name);
    return 0;
}

static enum answer ask_ref(const struct inquiry *inquiry, struct error *err)
{
    AUTO_STRV struct strv names = {0};
    if (name_refs(inquiry, &names, err) < 0)
        return COULD_NOT_TELL;
    STRV_EACH (name, &names) {
        HELD(reference) *ref = NULL;
        enum answer answer =
            looked_up(git_reference_lookup(&ref, inquiry->repository, name), name, err);
        if (answer == COULD_NOT_TELL)
            return answer;
        if (answer == THERE)
            strv_push(inquiry->found, name);
    }
    return inquiry->found->len ? THERE : NOT_THERE;
}

static int check_readable(const struct dir_entry *entry, void *context, struct error *err)
{
    (void)context;
    return access(entry->path, R_OK) == 0 ? 0 : error_errno(err, "cannot read %s", entry->path);
}

static int pass_over(const git_oid *id, void *context)
{
    (void)id, (void)context;
    return 0;
}

/* A lookup passes over a pack or a folder that it cannot open, and then says "not found". */
static enum answer confirm_absent(git_repository *repository, struct error *err)
{
    HELD(odb) *objects = NULL;
    if (walk_below(repository, "objects", check_readable, NULL, err) < 0)
        return COULD_NOT_TELL;
    if (git_repository_odb(&objects, repository) < 0 || git_odb_foreach(objects, pass_over, NULL))
        return failed(err, "the objects");
    return NOT_THERE;
}

/* `name` is a revision, or ":PATH" for what is staged there. */
static enum answer find_object(git_object **object, git_repository *repository, const char *name,
                               struct error *err)
{
    int code;
    if (name[0] == ':') {
        HELD(index) *index = NULL;
        if (git_repository_index(&index, repository) < 0)
            return failed(err, "the index");
        const git_index_entry *staged = git_index_get_bypath(index, name + 1, 0);
        if (!staged)
            return NOT_THERE;
        code = git_object_lookup(object, repository, &staged->id, GIT_OBJECT_ANY);
    } else {
        code = git_revparse_single(object, repository, name);
    }
    return code == GIT_ENOTFOUND ? confirm_absent(repository, err) : looked_up(code, name, err);
}

static enum answer ask_object(const struct inquiry *inquiry, struct error *err)
{
    HELD(object) *object = NULL;
    enum answer answer = find_object(&object, inquiry->repository, inquiry->name, err);
    if (answer == THERE)
        strv_push(inquiry->found, git_oid_tostr_s(git_object_id(object)));
    return answer;
}

/* Behind a ref that is there, a missing commit is damage, and so no answer. */
static enum answer find_commit(git_commit **commit, git_repository *repository, const char *name,
                               struct error *err)
{
    HELD(reference) *ref = NULL;
    HELD(object) *object = NULL;
    enum answer answer = find_object(&object, repository, name, err);
    if (answer == NOT_THERE && git_reference_dwim(&ref, repository, name) == 0)
        return error_set(err, "%s names an object that is missing", name);
    if (answer != THERE)
        return answer;
    return git_object_peel((git_object **)commit, object, GIT_OBJECT_COMMIT) < 0 ? failed(err, name)
                                                                                 : THERE;
}

/* By parents, since libgit2 1.5's own walk runs past the end of a shallow history. */
static enum answer search_history(const struct inquiry *inquiry, struct strv *ids,
                                  struct error *err)
{
    AUTO_FREE char *path = path_join(git_repository_commondir(inquiry->repository), "shallow");
    AUTO_BUF struct buf shallow = {0};
    if (path_exists(path) && file_read(path, SHALLOW_MAX, &shallow, err) < 0)
        return COULD_NOT_TELL;
    for (size_t at = 0; at < ids->len; at++) {
        HELD(commit) *commit = NULL;
        const char *hex = ids->items[at];
        git_oid id;
        if (at == HISTORY_MAX)
            return error_set(err, "the history is longer than %d commits", HISTORY_MAX);
        if (git_oid_fromstr(&id, hex) < 0 ||
            git_commit_lookup(&commit, inquiry->repository, &id) < 0)
            return failed(err, hex);
        if (str_eq(git_commit_summary(commit), inquiry->subject)) {
            strv_push(inquiry->found, hex);
            return THERE;
        }
        unsigned parents = strstr(buf_text(&shallow), hex) ? 0 : git_commit_parentcount(commit);
        for (unsigned i = 0; i < parents; i++)
            strv_add(ids, git_oid_tostr_s(git_commit_parent_id(commit, i)));
    }
    return NOT_THERE;
}

static enum answer ask_commit(const struct inquiry *inquiry, struct error *err)
{
    AUTO_STRV struct strv names = {0}, ids = {0};
    if (name_refs(inquiry, &names, err) < 0)
        return COULD_NOT_TELL;
    STRV_EACH (name, &names) {
        HELD(commit) *commit = NULL;
        enum answer answer = find_commit(&commit, inquiry->repository, name, err);
        if (answer == COULD_NOT_TELL)
            return answer;
        if (answer == THERE)
            strv_add(&ids, git_oid_tostr_s(git_commit_id(commit)));
    }
    return search_history(inquiry, &ids, err);
}

static enum answer ask_tree(const struct inquiry *inquiry, struct error *err)
{
    HELD(commit) *commit = NULL;
    HELD(tree) *tree = NULL;
    enum answer answer = find_commit(&commit, inquiry->repository, inquiry->name, err);
    if (answer != THERE)
        return answer;
    if (git_commit_tree(&tree, commit) < 0)
        return failed(err, "its tree");
    for (size_t i = 0; i < git_tree_entrycount(tree); i++)
        strv_push(inquiry->found, git_tree_entry_name(git_tree_entry_byindex(tree, i)));
    return THERE;
}

/* Of a commit that is not there, "unsigned" would be as wrong as "signed". */
static enum answer ask_signature(const struct inquiry *inquiry, struct error *err)
{
    HELD(commit) *commit = NULL;
    AUTO(git_buf_dispose) git_buf field = {0};
    enum answer answer = find_commit(&commit, inquiry->repository, inquiry->name, err);
    if (answer != THERE)
        return answer == NOT_THERE ? error_set(err, "there is no commit %s", inquiry->name)
                                   : answer;
    return looked_up(git_commit_header_field(&field, commit, "gpgsig"), inquiry->name, err);
}

static const struct question {
    const char *name;
    size_t words;
    enum answer (*ask)(const struct inquiry *inquiry, struct error *err);
} questions[] = {
    {"ref", 2, ask_ref},   {"object", 2, ask_object},       {"commit", 3, ask_commit},
    {"tree", 2, ask_tree}, {"signature", 2, ask_signature},
};

static enum answer open_and_ask(const char *path, const struct question *question,
                                struct inquiry inquiry, struct error *err)
{
    /* None of these changes how refs or objects are stored, yet libgit2 refuses those it lacks. */
    static const char *harmless[] = {"worktreeconfig", "relativeworktrees", "preciousobjects"};
    HELD(repository) *repository = NULL;
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, COUNT(harmless));
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    for (int level = GIT_CONFIG_LEVEL_SYSTEM; level <= GIT_CONFIG_LEVEL_GLOBAL; level++)
        git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, level, "");
    if (git_repository_open_ext(&repository, path, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) < 0)
        return failed(err, path);
    inquiry.repository = repository;
    return question->ask(&inquiry, err);
}

enum answer repository_ask(const char *path, const struct strv *question, struct strv *found,
                           struct error *err)
{
    const char *const *words = strv_list(question);
    const struct question *it = questions;
    while (it < questions + COUNT(questions) && !str_eq(it->name, words[0]))
        it++;
    if (it == questions + COUNT(questions))
        return error_set(err, "ask for a ref, an object, a commit, a tree or a signature");
    if (question->len != it->words || strv_has(question, ""))
        return error_set(err, "%s takes %s", it->name,
                         it->words == 2 ? "a name" : "a name and a subject");
    if (git_libgit2_init() < 0)
        return failed(err, path);
    struct inquiry inquiry = {.name = words[1], .subject = words[2], .found = found};
    enum answer answer = open_and_ask(path, it, inquiry, err);
    git_libgit2_shutdown();
    return answer;
}
