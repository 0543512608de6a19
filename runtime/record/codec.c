#include "record/codec.h"

#include <string.h>

/* Laid out as every LIST is, and copied to and from one. */
struct items {
    char *items;
    size_t len;
};

bool codec_always(const void *owner)
{
    (void)owner;
    return true;
}

static cJSON *encode_object(const struct field *fields, const void *owner)
{
    cJSON *object = cJSON_CreateObject();
    codec_encode(fields, owner, object);
    return object;
}

static void encode_list(const struct field *field, const void *member, bool wanted, cJSON *object)
{
    struct items list;
    memcpy(&list, member, sizeof list);
    cJSON *array = wanted || list.len ? json_array(object, field->key) : NULL;
    for (size_t i = 0; i < list.len; i++)
        cJSON_AddItemToArray(array,
                             encode_object(field->fields, list.items + i * field->item_size));
}

/* A field that is `wanted` is written even where it is empty. */
static void encode_field(const struct field *field, const void *member, bool wanted, cJSON *object)
{
    const char *key = field->key;
    switch (field->type) {
    case FIELD_TEXT:
        json_set_string(object, key, *(char *const *)member);
        break;
    case FIELD_TEXTS:
        if (wanted || ((const struct strv *)member)->len)
            json_set_strings(object, key, strv_list(member));
        break;
    case FIELD_BOOL:
        if (wanted || *(const bool *)member)
            json_set_bool(object, key, *(const bool *)member);
        break;
    case FIELD_INT:
        if (*(const int *)member < 0)
            json_set(object, key, cJSON_CreateNull());
        else if (wanted || *(const int *)member)
            json_set_number(object, key, *(const int *)member);
        break;
    case FIELD_REAL:
        if (wanted || *(const double *)member != 0)
            json_set_number(object, key, *(const double *)member);
        break;
    case FIELD_CHOICE:
        json_set_string(object, key, str_or(field->names[*(const unsigned *)member], NULL));
        break;
    case FIELD_GROUP:
        json_set(object, key, encode_object(field->fields, member));
        break;
    case FIELD_LIST:
        encode_list(field, member, wanted, object);
        break;
    }
}

void codec_encode(const struct field *fields, const void *owner, cJSON *object)
{
    for (const struct field *field = fields; field->key; field++)
        if (!field->when || field->when(owner))
            encode_field(field, (const char *)owner + field->offset, field->when, object);
}

static bool decode_choice(const char *const *names, const char *name, unsigned *member)
{
    for (unsigned i = 0; names[i]; i++)
        if (str_eq(names[i], name)) {
            *member = i;
            return true;
        }
    return false;
}

/* Returns whether `value` is of the field's type. */
static bool decode_value(const struct field *field, const cJSON *value, void *member)
{
    switch (field->type) {
    case FIELD_TEXT:
        *(char **)member = str_dup(cJSON_GetStringValue(value));
        return cJSON_IsString(value);
    case FIELD_TEXTS:
        json_strings(value, member);
        return cJSON_IsArray(value);
    case FIELD_BOOL:
        *(bool *)member = cJSON_IsTrue(value);
        return cJSON_IsBool(value);
    case FIELD_INT:
        *(int *)member = cJSON_IsNumber(value) ? value->valueint : -1;
        return cJSON_IsNumber(value) || cJSON_IsNull(value);
    case FIELD_REAL:
        *(double *)member = value->valuedouble;
        /* cJSON writes a number that is out of range as null. */
        return cJSON_IsNumber(value) || cJSON_IsNull(value);
    case FIELD_CHOICE:
        return decode_choice(field->names, cJSON_GetStringValue(value), member);
    case FIELD_GROUP:
        return cJSON_IsObject(value);
    case FIELD_LIST:
        return cJSON_IsArray(value);
    }
    return false;
}

static int decode_list(const struct field *field, const cJSON *array, void *member,
                       struct error *err)
{
    struct items list = {0};
    const cJSON *item;
    cJSON_ArrayForEach (item, array) {
        list.items = mem_grow(list.items, list.len++, field->item_size);
        memcpy(member, &list, sizeof list);
        if (codec_decode(field->fields, item, list.items + (list.len - 1) * field->item_size, err) <
            0)
            return -1;
    }
    return 0;
}

int codec_decode(const struct field *fields, const cJSON *object, void *owner, struct error *err)
{
    if (!cJSON_IsObject(object))
        return error_set(err, "not a JSON object");
    for (const struct field *field = fields; field->key; field++) {
        const cJSON *value = json_get(object, field->key);
        void *member = (char *)owner + field->offset;
        if (!value)
            continue;
        if (!decode_value(field, value, member))
            return error_set(err, "%s has a value that it cannot have", field->key);
        if ((field->type == FIELD_GROUP && codec_decode(field->fields, value, owner, err) < 0) ||
            (field->type == FIELD_LIST && decode_list(field, value, member, err) < 0))
            return error_wrap(err, "%s", field->key);
    }
    return 0;
}
