/* Where one of the person's tools fetches from when no setting tells it, in that tool's own words.
 */
#pragma once

#include "init/project.h"

/* Each appends a text with addresses in it, or nothing. A tool runs from "/", and writes nowhere.
 */
typedef void asker(const struct project *project, struct buf *answer);
asker ask_npm, ask_yarn, ask_pip, ask_cargo, ask_maven;
