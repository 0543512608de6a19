#include "report/report.h"

#include <stdio.h>

#include "cli.h"

static int report(const char *const *argv, struct error *err)
{
    AUTO_STRV struct strv paths = {0}, known = {0};
    const char *name = NULL;
    const struct args_option options[] = {{"--format", .value = &name}, {0}};
    if (args_parse(argv, options, &paths, NULL, err) < 0)
        return -1;
    const struct report_format *format = report_formats;
    for (; format->name && !str_eq(format->name, str_or(name, "text")); format++)
        strv_push(&known, format->name);
    if (!format->name) {
        AUTO_FREE char *names = strv_join(&known, ", ");
        error_set(err, "unknown format \"%s\"", name);
        return error_fix(err, "the formats are %s", names);
    }
    if (!paths.len)
        return error_set(err, "name an evidence record");
    AUTO_JSON cJSON *records = report_load(&paths, err);
    if (!records)
        return -1;
    AUTO_BUF struct buf page = {0};
    format->render(records, &page);
    fputs(buf_text(&page), stdout);
    return EXIT_AS_EXPECTED;
}

const struct verb verb_report = {
    .name = "report",
    .summary = "render evidence records",
    .help = "Usage: abcd-probe report [--format NAME] RECORD...\n\n"
            "Renders the records that run --out wrote. Several stand side by side.\n\n"
            "Options:\n"
            "  --format NAME  text (the default) or md\n\n"
            "Example:\n  abcd-probe report --format md spec.json runtime.json\n",
    .run = report,
};
