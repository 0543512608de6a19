/* Structs to JSON and back, by a table with a row for each key. */
#pragma once

#include "base/json.h"

enum field_type {
    FIELD_TEXT,  /* char * */
    FIELD_TEXTS, /* struct strv */
    FIELD_BOOL,
    FIELD_INT,    /* a negative one is null */
    FIELD_REAL,   /* double */
    FIELD_CHOICE, /* an enum, by its `names`; the name "" is never written */
    FIELD_GROUP,  /* an object whose `fields` are more members of the same struct */
    FIELD_LIST,   /* a LIST of structs with these `fields` */
};

/* A table of these ends with {0}. */
struct field {
    const char *key;
    enum field_type type;
    size_t offset;
    /* Whether to write the key. NULL writes it unless its value is empty, zero or false. */
    bool (*when)(const void *owner);
    const char *const *names;
    const struct field *fields;
    size_t item_size;
};

/* A row's type and offset, from the member itself. */
// clang-format off
#define MEMBER(owner, member) \
    _Generic(((owner *)0)->member, char *: FIELD_TEXT, struct strv: FIELD_TEXTS, bool: FIELD_BOOL, \
             int: FIELD_INT, double: FIELD_REAL), offsetof(owner, member)
#define CHOICE(owner, member, choices) \
    _Generic(((owner *)0)->member, unsigned: FIELD_CHOICE), offsetof(owner, member), .names = (choices)
#define ITEMS(owner, member, item_fields) \
    FIELD_LIST, offsetof(owner, member), .fields = (item_fields), \
    .item_size = sizeof *((owner *)0)->member.items
#define GROUP(group_fields) FIELD_GROUP, .fields = (group_fields)
// clang-format on

bool codec_always(const void *owner);

/* Sets the keys of `fields` in `object`. */
void codec_encode(const struct field *fields, const void *owner, cJSON *object);
/* Fills a zeroed struct. Other keys are passed over; a value of the wrong type is an error. */
int codec_decode(const struct field *fields, const cJSON *object, void *owner, struct error *err);
