/* Where run records, logs and locks are kept. */
#pragma once

#include "record/record.h"

/* Gives the record of a planned lane its paths. */
void store_place(struct record *record);
/* Replaces state.json atomically, making its folders first where they are missing. */
int store_save(struct record *record, struct error *err);
/* Removes the record, its logs and the lane's receipt folder. */
int store_remove(struct record *record, struct error *err);

/* Appends the key of each record, oldest first; and the name of each lane. */
int store_list(const struct repo *repo, struct strv *keys, struct error *err);
int store_names(const struct repo *repo, struct strv *names, struct error *err);

/* Each returns 1 with the record loaded, 0 where there is none of ours, or -1. */
int store_load(struct record *record, const struct repo *repo, const char *key, struct error *err);
int store_find(struct record *record, const struct repo *repo, const char *name, struct error *err);
int store_find_worktree(struct record *record, const struct repo *repo, const char *worktree,
                        struct error *err);

/* Takes the lock of a lane's name, which record_free releases. Busy is EWOULDBLOCK. */
int store_lock(struct record *record, const struct repo *repo, const char *name, bool patient,
               struct error *err);

/* The path of a launch's kept stdout, or of its stderr. */
char *store_log_path(const struct record *record, int number, bool errors);
