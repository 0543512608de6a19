/* Text that stays text in XML and HTML. */
#include <string.h>

#include "base/text.h"
#include "report/records.h"

void markup_text(struct buf *out, const char *text)
{
    AUTO_FREE char *shown = text_escape_lines(text);
    for (const char *at = shown; *at; at++) {
        if (strchr("<>&\"'", *at)) {
            buf_addf(out, "&#%d;", *at);
        } else if (str_starts(at, "\xef\xbf\xbe") || str_starts(at, "\xef\xbf\xbf")) {
            buf_adds(out, "\xef\xbf\xbd"); /* XML has no U+FFFE or U+FFFF */
            at += 2;
        } else {
            buf_addc(out, *at);
        }
    }
}
