/* Claude Code, headless and bare: no hook, plugin, keychain or setting of the person's applies. */
#include <string.h>

#include "base/dir.h"
#include "base/path.h"
#include "base/proc.h"
#include "harness/internal.h"

#define DENIAL_PREFIX "abcd guard: ["

enum {
    KEY_HELPER_TIMEOUT_MS = 30000 /* time to unlock a password store */
};

static const char *const key_variables[] = {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", NULL};
static const char *const route_variables[] = {
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_CUSTOM_HEADERS",
    "ANTHROPIC_MODEL",
    "ANTHROPIC_DEFAULT_HAIKU_MODEL",
    "ANTHROPIC_DEFAULT_OPUS_MODEL",
    "ANTHROPIC_DEFAULT_SONNET_MODEL",
    NULL,
};
static const char *const cloud_variables[] = {"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX",
                                              "CLAUDE_CODE_USE_FOUNDRY", NULL};

/* The person's user settings. A project's are never read: a launch may have written them. */
static cJSON *read_settings(const char *home, struct error *err)
{
    AUTO_FREE char *folder = settings_folder(home, "CLAUDE_CONFIG_DIR", ".claude");
    return settings_read(folder, "settings.json", err);
}

static const char *variable(const cJSON *settings, const char *name)
{
    return str_or(settings_variable(name),
                  str_or(json_string(json_get(settings, "env"), name), NULL));
}

/* Returns whether any of them is set. */
static bool pass_variables(const cJSON *settings, const char *const *names, struct strv *env)
{
    bool any = false;
    for (; *names; names++) {
        const char *value = variable(settings, *names);
        env_set(env, *names, value);
        any |= value != NULL;
    }
    return any;
}

static const char *base_url(const cJSON *settings)
{
    return str_or(variable(settings, "ANTHROPIC_BASE_URL"), "https://api.anthropic.com");
}

static int needs(const struct harness_request *request, struct harness_needs *found,
                 struct error *err)
{
    AUTO_JSON cJSON *settings = read_settings(request->home, err);
    if (!settings)
        return -1;
    if (endpoint_allow(base_url(settings), &found->hosts, err) == 0)
        return 0;
    error_wrap(err, "ANTHROPIC_BASE_URL");
    return error_fix(err, "set it to a URL such as https://api.anthropic.com, or unset it");
}

/* The helper runs here because the fence hides the password store that it asks. */
static int run_key_helper(const char *helper, const char *home, struct strv *env, struct error *err)
{
    struct proc_spec spec = {.argv = STR_LIST("/bin/sh", "-c", helper), .dir = home};
    AUTO_BUF struct buf out = {0};
    if (proc_check(&spec, NULL, KEY_HELPER_TIMEOUT_MS, &out, err) == 0) {
        AUTO_FREE char *key = str_trim(buf_steal(&out));
        if (key[0] && !strpbrk(key, " \t\r\n")) {
            env_set(env, "ANTHROPIC_API_KEY", key);
            return 0;
        }
        error_set(err, "it printed %s", key[0] ? "more than a key" : "nothing");
    }
    error_wrap(err, "claude's apiKeyHelper gave no key");
    return error_fix(err, "make it print the key alone, or export ANTHROPIC_API_KEY");
}

static int sign_in(const struct harness_request *request, struct strv *env, struct error *err)
{
    AUTO_JSON cJSON *settings = read_settings(request->home, err);
    if (!settings)
        return -1;
    /* Ignoring one of these would send the person's code to a service that they did not choose. */
    for (const char *const *name = cloud_variables; *name; name++) {
        if (!str_in(str_or(variable(settings, *name), "0"), STR_LIST("0", "false"))) {
            error_set(err, "%s is set, and a fenced claude gets no cloud credentials", *name);
            return error_fix(err, "unset it, and use ANTHROPIC_API_KEY with ANTHROPIC_BASE_URL");
        }
    }
    pass_variables(settings, route_variables, env);
    if (!pass_variables(settings, key_variables, env)) {
        const char *helper = str_or(json_string(settings, "apiKeyHelper"), NULL);
        if (!helper) {
            error_set(err, "claude has no API key, and cannot use a subscription's sign-in here");
            return error_fix(err, "export ANTHROPIC_API_KEY, or set apiKeyHelper in "
                                  "~/.claude/settings.json");
        }
        if (run_key_helper(helper, request->home, env, err) < 0)
            return -1;
    }
    if (endpoint_check(base_url(settings), err) < 0)
        return error_wrap(err, "ANTHROPIC_BASE_URL");
    return 0;
}

static void add_approver(const char *const *approver, struct strv *args)
{
    AUTO_JSON cJSON *config = cJSON_CreateObject();
    cJSON *server = json_object(json_object(config, "mcpServers"), "abcd");
    json_set_string(server, "type", "stdio");
    json_set_string(server, "command", approver[0]);
    json_set_strings(server, "args", approver + 1);
    AUTO_FREE char *text = str_trim(json_print_line(config));
    strv_extend(args,
                STR_LIST("--mcp-config", text, "--permission-prompt-tool", "mcp__abcd__approve"));
}

static int prepare(const struct harness_request *request, struct strv *args, struct strv *env,
                   struct error *err)
{
    AUTO_FREE char *config_dir = path_join(request->state_dir, "claude");
    if (dir_make(config_dir, 0700, err) < 0)
        return -1;
    env_set(env, "CLAUDE_CONFIG_DIR", config_dir);
    env_set(env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");

    strv_extend(args, STR_LIST("--print", "--bare", "--output-format", "stream-json", "--verbose",
                               "--no-session-persistence", "--allowedTools", "Edit,Read",
                               "--strict-mcp-config"));
    /* Without these two, read-only commands and the worktree's own settings pass by unasked. */
    strv_extend(args, STR_LIST("--settings", "{\"permissions\":{\"ask\":[\"Bash\"]}}",
                               "--setting-sources", ""));
    if (request->approver)
        add_approver(request->approver, args);
    if (request->model)
        strv_extend(args, STR_LIST("--model", request->model));
    if (request->instructions) {
        AUTO_FREE char *path = settings_write_instructions(request, err);
        if (!path)
            return -1;
        strv_extend(args, STR_LIST("--append-system-prompt-file", path));
    }
    return 0;
}

/* Whether the text starts as Node words a failed system call: "EROFS: read-only file system". */
static bool is_system_error(const char *text)
{
    size_t len = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return text[0] == 'E' && len > 2 && text[len] == ':';
}

static void read_tool_result(struct transcript *transcript, const cJSON *block)
{
    AUTO_BUF struct buf text = {0};
    buf_adds(&text, str_or(json_string(block, "content"), ""));
    const cJSON *part;
    cJSON_ArrayForEach (part, json_get(block, "content"))
        buf_addf(&text, "%s%s", text.len ? "\n" : "", str_or(json_string(part, "text"), ""));

    struct event event = {
        .kind = EVENT_RESULT, .text = buf_text(&text), .failed = json_true(block, "is_error")};
    transcript_recall(transcript, json_string(block, "tool_use_id"), &event);
    /* A command cannot print a false denial: a failed one's result starts with its exit code. */
    if (event.failed && str_starts(event.text, DENIAL_PREFIX))
        event.kind = EVENT_DENIAL;
    if (event.failed && str_in(event.tool, STR_LIST("Edit", "Write")) &&
        is_system_error(event.text))
        event.failed_path = event.input;
    transcript_emit(transcript, event);
}

static void read_block(struct transcript *transcript, const cJSON *block, bool from_agent)
{
    const char *type = json_string(block, "type");
    const cJSON *input = json_get(block, "input");
    if (from_agent && str_eq(type, "text"))
        transcript_emit(transcript,
                        (struct event){.kind = EVENT_TEXT, .text = json_string(block, "text")});
    else if (from_agent && str_eq(type, "tool_use"))
        transcript_call(transcript, json_string(block, "id"), json_string(block, "name"),
                        str_or(json_string(input, "command"), json_string(input, "file_path")));
    else if (str_eq(type, "tool_result"))
        read_tool_result(transcript, block);
}

/* `subtype` stays "success" when the service refuses, so every sign of failure is read. */
static void read_result(struct transcript *transcript, const cJSON *line)
{
    const char *reasons[] = {json_string(line, "subtype"), json_string(line, "terminal_reason"),
                             json_string(line, "stop_reason")};
    const char *const *good = STR_LIST("success", "completed", "end_turn", "stop_sequence");
    const char *detail = NULL;
    for (size_t i = 0; i < COUNT(reasons) && !detail; i++)
        detail = str_in(reasons[i], good) ? NULL : reasons[i];
    if (json_true(line, "is_error"))
        detail = str_or(json_string(line, "result"), str_or(detail, "it reported an error"));
    else if (!reasons[0])
        detail = "its result does not say how the job ended";

    enum ending failure = transcript_ending_for(json_number(line, "api_error_status", 0));
    transcript_ending(transcript, detail ? failure : ENDING_FINISHED, detail);
}

static void read_line(struct transcript *transcript, const cJSON *line)
{
    const char *type = json_string(line, "type");
    if (str_eq(type, "result")) {
        read_result(transcript, line);
    } else if (str_eq(type, "system") && str_eq(json_string(line, "subtype"), "init")) {
        transcript_working(transcript);
    } else if (str_in(type, STR_LIST("assistant", "user"))) {
        transcript_working(transcript);
        const cJSON *block;
        cJSON_ArrayForEach (block, json_get(json_get(line, "message"), "content"))
            read_block(transcript, block, str_eq(type, "assistant"));
    }
}

static const char *const instruction_files[] = {"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md",
                                                NULL};

const struct harness claude_harness = {
    .name = "claude",
    .instruction_files = instruction_files,
    .needs = needs,
    .sign_in = sign_in,
    .prepare = prepare,
    .read_line = read_line,
};
