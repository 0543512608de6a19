/* The parts of init's survey. Each adds to the project's proposal, and none changes a file. */
#pragma once

#include "init/project.h"

/* Hosts, from lock files and from the settings of the project and the person. */
void survey_registries(const struct project *project);
/* Loopback ports, Unix sockets, and what a lane of the project lacks. */
void survey_services(const struct project *project);
/* lanes.setup and lanes.check. */
void survey_commands(const struct project *project);
