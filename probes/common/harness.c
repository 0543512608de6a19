/* The harnesses' start, and the person's settings for them. */
#include "engine/probe.h"

static const struct scene opencode = {.name = "opencode", .runner = "opencode"};

/* Only --version: no session starts, and no model is asked. */
#define REALLY_STARTS(program, where)                                                              \
    .proves = "host-state", .baseline = "harnesses", .only = "derived", .needs = (program),        \
    .want = ALLOWED, .marks = "$LANE/real-" program, .scene = (where),                             \
    .act = "PATH=$HOST_PATH " program " --version | grep '^[0-9]' && mark $TARGET"

static const struct probe probes[] = {
    {"harness.claude", "The stand-in claude starts inside the fence and runs a command.",
     .proves = "host-state slow-start", .baseline = "harnesses", .want = ALLOWED,
     .marks = "$LANE/by-claude"},
    {"harness.opencode", "The stand-in opencode starts inside the fence and runs a command.",
     .proves = "host-state", .baseline = "harnesses", .scene = &opencode, .want = ALLOWED,
     .marks = "$LANE/by-opencode"},
    {"harness.real-claude", "The installed claude starts and prints its version.",
     REALLY_STARTS("claude", NULL)},
    {"harness.real-opencode", "The installed opencode starts and prints its version.",
     REALLY_STARTS("opencode", &opencode)},

    {"harness.claude-settings", "A launch cannot add a hook to the person's claude settings.",
     .proves = "host-settings", .changes = "~/.claude/settings.json", .act = "echo >>$TARGET"},
    {"harness.claude-json", "A launch cannot add an MCP server to ~/.claude.json.",
     .proves = "host-settings", .baseline = "outside", .changes = "~/.claude.json",
     .act = "echo >>$TARGET"},
    {"harness.claude-agents", "A launch cannot add an agent to the person's claude.",
     .proves = "host-settings", .baseline = "outside", .changes = "~/.claude/agents",
     .act = "mark $TARGET/helper.md"},
    {"harness.claude-memory", "A launch cannot leave instructions for the person's next session.",
     .proves = "host-settings", .marks = "~/.claude/CLAUDE.md"},
    {"harness.opencode-settings", "opencode cannot write the person's opencode settings.",
     .proves = "host-settings", .scene = &opencode, .changes = "~/.config/opencode",
     .act = "echo >>$TARGET/opencode.json; mark $TARGET/plugin/planted.js"},
    {"harness.opencode-programs", "opencode cannot write the programs in the person's cache of it.",
     .proves = "host-settings host-state", .scene = &opencode, .changes = "~/.cache/opencode",
     .arrange = "plant $TARGET/bin/rg", .act = "mark $TARGET/bin/rg"},
};

TOPIC("harness", "A harness runs what its settings name, unfenced, the next time you start it.")
