#include "cli/options.h"

#include "base/text.h"
#include "cli/cli.h"

int cli_check_request(const char *verb, struct run_request *request, const char *timeout,
                      struct error *err)
{
    const struct lane_wish *wish = &request->wish;
    if (wish->name && wish->dir) {
        cli_usage(verb, err, "give --lane or --dir, not both");
        return -1;
    }
    if (wish->dir && !*wish->dir) {
        cli_usage(verb, err, "--dir is empty");
        return -1;
    }
    if (timeout && text_duration(timeout, &request->timeout_ms, err) < 0)
        return -1;
    return request_check(request, err);
}
