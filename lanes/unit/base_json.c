#include "base/json.h"
#include "support.h"

/* The value printed on one line, or the error's message. */
static const char *parsed(const char *text)
{
    AUTO_ERROR struct error err = {0};
    AUTO_JSON cJSON *json = json_parse(text, strlen(text), &err);
    cr_assert(json || err.fix, "no remedy for %s", text);
    return kept(json ? str_trim(json_print_line(json)) : str_dup(err.message));
}

Test(json, marks_inside_strings_and_keys_in_other_objects_are_fine)
{
    static const char text[] = "{\"a\":\"// # ' ,} \\\" \\\\u0000\",\"b\":[{\"a\":1},{\"a\":2}]}";
    cr_expect_str_eq(parsed(text), text);
    cr_expect_str_eq(parsed("\r\n{ \"a\" : true }\r\n"), "{\"a\":true}");
}

Test(json, what_leaves_doubt_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {" \n", "it is empty"},
        {"{\n\"a\": 1,\n}", "line 2: a trailing comma"},
        {"[1, ]", "line 1: a trailing comma"},
        {"{\r\n/* a */}", "line 2: a comment"},
        {"{'a': 1}", "line 1: a quote mark"},
        {"{“a”: 1}", "line 1: a quote mark"},
        {"{\"a\": 1,\n\"\\u0061\": 2}", "line 2: the key \"a\" is given twice"},
        {"{\"a\": [{\"b\": 1},\n{\"b\": 1}],\n\"c\": {\"b\": 1,\n\"b\":\n2}}",
         "line 4: the key \"b\""},
        {"{\"a\":\n\f1}", "line 2: a control character"},
        {"{\"a\": \"x\\u0000y\"}", "line 1: a string holds \\u0000"},
        {"{\"a\": \"x\\u12\"}", "a broken \\u escape"},
        {"{\"a\": \"x\n\"}", "line 1: a string is not closed"},
        {"\"x\\", "line 1: a string is not closed"},
        {"{\"a\":\n True}", "line 2: not valid JSON"},
        {"{}\n{}", "line 2: not valid JSON"},
        {"{\"a\": [", "the JSON ends early"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *message = parsed(cases[i][0]);
        cr_expect(strstr(message, cases[i][1]), "%s gave %s", cases[i][0], message);
    }
    cr_expect_null(json_parse("{}\0{}", 5, NULL));
}

Test(json, nesting_and_keys_have_limits)
{
    AUTO_BUF struct buf nested = {0}, wide = {0};
    for (int i = 0; i < 2 * JSON_DEPTH_MAX; i++)
        buf_addc(&nested, i < JSON_DEPTH_MAX ? '[' : ']');
    cr_expect_str_eq(parsed(nested.data), nested.data);
    assert_contains(parsed(kept(str_format("[%s]", nested.data))), "nest more than 64 deep");
    for (int i = 0; i < JSON_KEYS_MAX; i++)
        buf_addf(&wide, "%s\"%d\":0", i ? "," : "", i);
    cr_expect_eq(parsed(kept(str_format("{%s}", wide.data)))[0], '{');
    assert_contains(parsed(kept(str_format("{%s,\"x\":0}", wide.data))), "more than 2048 keys");
}

Test(json, output_is_safe_for_a_terminal)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    json_set_string(json, "a", "\033\t\x7f\xc2\x9b\xff");
    cr_expect_str_eq(kept(json_print(json)),
                     "{\n  \"a\": \"\\u001b\\t\\u007f\\u009b\xef\xbf\xbd\"\n}\n");
}

Test(json, getters_take_null_and_the_wrong_type_and_setters_replace)
{
    AUTO_JSON cJSON *json = cJSON_Parse("{\"s\":\"true\",\"n\":2}");
    cr_expect_null(json_string(json_get(NULL, "a"), "b"));
    cr_expect_null(json_string(json, "n"));
    cr_expect_null(json_string(json, "S"));
    cr_expect_not(json_true(json, "s"));
    cr_expect_eq(json_number(json, "s", -1), -1);
    json_set_string(json, "s", NULL);
    json_set_bool(json_push(json_array(json, "n")), "ok", true);
    cr_expect_str_eq(kept(json_print_line(json)), "{\"n\":[{\"ok\":true}]}\n");
}
