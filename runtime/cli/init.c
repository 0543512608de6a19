#include <errno.h>

#include "base/path.h"
#include "cli/cli.h"
#include "cli/session.h"
#include "git/git.h"
#include "init/merge.h"
#include "init/survey.h"

static char *find_program(void *context, const char *name)
{
    struct session *session = context;
    AUTO_FREE char *search = path_list_without(session->search_path, session->admission.forbidden);
    AUTO_ERROR struct error failure = {0};
    char *program = admit_program(&session->admission, name, search, &failure);
    if (!program && failure.code != ENOENT)
        cli_say("%s is left out: %s", name, failure.message);
    return program;
}

static int survey(struct session *session, struct proposal *proposal, struct error *err)
{
    AUTO_STRV struct strv files = {0};
    struct git_call list = {
        STR_LIST("ls-files", "-z", "--cached", "--others", "--exclude-standard")};
    if (session->repo.bare) {
        error_set(err, "%s is a bare repository, so it has no files to read",
                  session->repo.checkout);
        return error_fix(err, "run init in a clone, and copy the entry that it prints");
    }
    if (git_records(&session->repo, &list, '\0', &files, err) < 0)
        return -1;
    strv_sort(&files);
    struct project project = {session->repo.checkout, &files, proposal, find_program, session};
    survey_registries(&project);
    survey_services(&project);
    survey_commands(&project);
    return 0;
}

static void print_wishes(const struct proposal *proposal, enum origin origin, const char *heading)
{
    bool any = false;
    for (enum need need = 0; need < NEED_KINDS; need++) {
        LIST_EACH (wish, proposal->wishes) {
            if (wish->need != need || wish->origin != origin)
                continue;
            if (!any)
                cli_print("%s", heading);
            any = true;
            cli_print("  %-13s %s%s", proposal_key(need), wish->value,
                      wish->granted ? "  (already set)" : "");
            cli_print("  %-13s # %s", "", wish->reason);
        }
    }
    if (any)
        cli_print("%s", "");
}

static void print_text(const struct proposal *proposal, const char *project, bool changes,
                       bool written)
{
    AUTO_FREE char *file = path_abbreviate(proposal->config->file, proposal->config->home);
    print_wishes(proposal, FROM_PERSON, "From your own settings and tools:");
    print_wishes(proposal, FROM_REPOSITORY,
                 "From the repository, so chosen by whoever can commit to it:");
    if (proposal->unsettled.len) {
        cli_print("Not settled:");
        STRV_EACH (line, &proposal->unsettled)
            cli_print("  - %s", line);
        cli_print("%s", "");
    }
    if (written)
        cli_print("Written to %s, for %s alone.", file, project);
    else if (changes)
        cli_print("Nothing was written. abcd-fence init --write adds these to %s, for %s alone.",
                  file, project);
    else
        cli_print("There is nothing to add for %s.", project);
}

static void print_json(const struct proposal *proposal, const char *project, bool written)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    json_set_number(json, "schema", 1);
    json_set_string(json, "file", proposal->config->file);
    json_set_string(json, "project", project);
    json_set_bool(json, "written", written);
    cJSON *list = json_array(json, "settings");
    LIST_EACH (wish, proposal->wishes) {
        cJSON *item = json_push(list);
        json_set_string(item, "key", proposal_key(wish->need));
        json_set_string(item, "value", wish->value);
        json_set_string(item, "reason", wish->reason);
        json_set_string(item, "from", wish->origin == FROM_PERSON ? "person" : "repository");
        json_set_bool(item, "already_set", wish->granted);
    }
    json_set_strings(json, "unsettled", strv_list(&proposal->unsettled));
    cli_print_json(json);
}

static int init(const char *const *argv, struct error *err)
{
    bool write = false, json = false;
    const struct args_option options[] = {
        {"--write", .flag = &write}, {"--json", .flag = &json}, {0}};
    AUTO_SESSION struct session session = {0};
    AUTO_PROPOSAL struct proposal proposal = {.config = &session.config};
    if (cli_parse("init", argv, options, NULL, NULL, err) < 0 || cli_open(&session, err) < 0 ||
        session_enter(&session, NULL, err) < 0 || survey(&session, &proposal, err) < 0)
        return EXIT_REFUSED;
    const char *project = str_or(session.config.project, session.repo.checkout);
    AUTO_JSON cJSON *entry = proposal_entry(&proposal);
    if (write && entry && merge_project(&session.config, project, entry, err) < 0)
        return EXIT_FAILED;
    if (json)
        print_json(&proposal, project, write && entry);
    else
        print_text(&proposal, project, entry, write && entry);
    return EXIT_DONE;
}

const struct verb verb_init = {
    "init",
    "Work out the settings that this project needs",
    "Usage: abcd-fence init [--write] [--json]\n\n"
    "Reads the project's files and your tools' settings, and prints the registries, ports and\n"
    "commands that a lane needs, each with its reason. Runs none of the project's code.\n\n"
    "Options:\n"
    "  --write         add them to your configuration, for this project alone\n"
    "  --json          print them as JSON\n\n"
    "Example:\n"
    "  abcd-fence init --write\n",
    init,
};
