#include "base/json.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

void json_release(cJSON **json)
{
    cJSON_Delete(*json);
    *json = NULL;
}

/* A pass before cJSON's, for what cJSON accepts in silence or refuses without a reason. */
struct lint {
    const char *text;
    const char *at;
    int depth;
    struct strv keys[JSON_DEPTH_MAX + 1];
};

static int refuse(const struct lint *lint, const char *what, const char *fix, struct error *err)
{
    error_set(err, "line %zu: %s", text_line_at(lint->text, (size_t)(lint->at - lint->text)), what);
    return error_fix(err, "%s", fix);
}

static char next_mark(const char *at)
{
    return at[strspn(at, " \t\r\n")];
}

static int lint_key(struct lint *lint, const char *start, struct error *err)
{
    struct strv *keys = &lint->keys[lint->depth];
    AUTO_JSON cJSON *key = cJSON_ParseWithLength(start, (size_t)(lint->at - start) + 1);
    if (!cJSON_IsString(key))
        return 0;
    if (keys->len == JSON_KEYS_MAX)
        return refuse(lint, "one object has more than 2048 keys", "split it", err);
    if (strv_has(keys, key->valuestring)) {
        AUTO_FREE char *what = str_format("the key \"%s\" is given twice", key->valuestring);
        return refuse(lint, what, "keep one of the two", err);
    }
    strv_push(keys, key->valuestring);
    return 0;
}

static bool is_code_escape(const char *digits)
{
    return strspn(digits, "0123456789abcdefABCDEF") >= 4 && !str_starts(digits, "0000");
}

/* Leaves lint->at on the closing quote. */
static int lint_string(struct lint *lint, struct error *err)
{
    const char *start = lint->at;
    while (*++lint->at != '"') {
        if ((unsigned char)*lint->at < 0x20)
            return refuse(lint, "a string is not closed, or holds a control character",
                          "close it on the same line; write a tab as \\t", err);
        if (str_starts(lint->at, "\\u") && !is_code_escape(lint->at + 2))
            return refuse(lint, "a string holds \\u0000 or a broken \\u escape", "remove it", err);
        lint->at += lint->at[0] == '\\' && lint->at[1];
    }
    return next_mark(lint->at + 1) == ':' ? lint_key(lint, start, err) : 0;
}

static int lint_mark(struct lint *lint, struct error *err)
{
    char mark = *lint->at;
    if (mark == '"')
        return lint_string(lint, err);
    if (mark == '/' || mark == '#')
        return refuse(lint, "a comment, which JSON does not allow", "remove the comment", err);
    if (mark == '\'' || str_starts(lint->at, "“") || str_starts(lint->at, "”"))
        return refuse(lint, "a quote mark that JSON does not allow", "use plain \" marks", err);
    if (mark == ',' && (next_mark(lint->at + 1) == '}' || next_mark(lint->at + 1) == ']'))
        return refuse(lint, "a trailing comma", "remove the comma after the last item", err);
    if (iscntrl((unsigned char)mark) && mark != '\t' && mark != '\r' && mark != '\n')
        return refuse(lint, "a control character", "remove it", err);
    if (mark == '{' || mark == '[') {
        if (lint->depth == JSON_DEPTH_MAX)
            return refuse(lint, "values nest more than 64 deep", "flatten them", err);
        lint->depth++;
    } else if ((mark == '}' || mark == ']') && lint->depth > 0) {
        strv_free(&lint->keys[lint->depth--]);
    }
    return 0;
}

cJSON *json_parse(const char *text, size_t len, struct error *err)
{
    struct lint lint = {.text = text, .at = text};
    int result = 0;
    for (; result == 0 && lint.at < text + len; lint.at++)
        result = lint_mark(&lint, err);
    for (int depth = 0; depth <= lint.depth; depth++)
        strv_free(&lint.keys[depth]);
    if (result < 0)
        return NULL;

    cJSON *json = cJSON_ParseWithOpts(text, &lint.at, true);
    if (!json && !next_mark(text))
        refuse(&lint, "it is empty", "write {} for no settings", err);
    else if (!json)
        refuse(&lint, *lint.at ? "not valid JSON" : "the JSON ends early",
               "check its commas, brackets and quotes; true and false are lower case", err);
    return json;
}

cJSON *json_read(const char *path, size_t max, struct error *err)
{
    AUTO_BUF struct buf text = {0};
    if (file_read_text(path, max, &text, err) < 0)
        return NULL;
    cJSON *json = json_parse(text.data, text.len, err);
    if (!json)
        error_wrap(err, "%s", path);
    return json;
}

/* cJSON leaves DEL, the C1 controls and direction overrides raw; a terminal would obey them. */
static char *finish(char *printed)
{
    AUTO_FREE char *owned = printed;
    if (!printed)
        BUG("out of memory");
    struct buf out = {0};
    for (size_t left = strlen(printed); left;) {
        unsigned code = 0xfffd;
        size_t size = text_char(printed, left, &code);
        if (!size || (code >= 0x7f && text_steers(code)))
            buf_addf(&out, "\\u%04x", code);
        else
            buf_add(&out, printed, size);
        printed += size ? size : 1;
        left -= size ? size : 1;
    }
    buf_addc(&out, '\n');
    return buf_steal(&out);
}

char *json_print(const cJSON *json)
{
    /* cJSON lays out with tabs, and a raw tab is never part of a string. */
    AUTO_FREE char *tabbed = finish(cJSON_Print(json));
    struct buf out = {0};
    for (const char *at = tabbed; *at; at++)
        if (*at != '\t')
            buf_addc(&out, *at);
        else
            buf_adds(&out, at[-1] == ':' ? " " : "  ");
    return buf_steal(&out);
}

char *json_print_line(const cJSON *json)
{
    return finish(cJSON_PrintUnformatted(json));
}

cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

double json_number(const cJSON *object, const char *key, double fallback)
{
    const cJSON *member = json_get(object, key);
    return member && cJSON_IsNumber(member) ? member->valuedouble : fallback;
}

bool json_true(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_get(object, key));
}

void json_strings(const cJSON *array, struct strv *out)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, array)
        if (cJSON_IsString(item))
            strv_push(out, item->valuestring);
}

cJSON *json_set(cJSON *object, const char *key, cJSON *value)
{
    if (!(json_get(object, key) ? cJSON_ReplaceItemInObjectCaseSensitive(object, key, value)
                                : cJSON_AddItemToObject(object, key, value)))
        BUG("cannot set a JSON member");
    return value;
}

static cJSON *make_string(const char *text)
{
    AUTO_FREE char *valid = text_clip(text, SIZE_MAX);
    return cJSON_CreateString(valid);
}

void json_set_string(cJSON *object, const char *key, const char *text)
{
    if (text)
        json_set(object, key, make_string(text));
    else
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
}

void json_set_number(cJSON *object, const char *key, double number)
{
    json_set(object, key, cJSON_CreateNumber(number));
}

void json_set_bool(cJSON *object, const char *key, bool value)
{
    json_set(object, key, cJSON_CreateBool(value));
}

void json_set_strings(cJSON *object, const char *key, const char *const *list)
{
    cJSON *array = cJSON_CreateArray();
    for (; *list; list++)
        cJSON_AddItemToArray(array, make_string(*list));
    json_set(object, key, array);
}

cJSON *json_object(cJSON *object, const char *key)
{
    cJSON *member = json_get(object, key);
    return cJSON_IsObject(member) ? member : json_set(object, key, cJSON_CreateObject());
}

cJSON *json_array(cJSON *object, const char *key)
{
    cJSON *member = json_get(object, key);
    return cJSON_IsArray(member) ? member : json_set(object, key, cJSON_CreateArray());
}

cJSON *json_push(cJSON *array)
{
    cJSON *item = cJSON_CreateObject();
    if (!cJSON_AddItemToArray(array, item))
        BUG("cannot append to a JSON array");
    return item;
}
