# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# The harnesses' start, and the person's settings for them.

topic harness 'A harness runs what its settings name, unfenced, the next time you start it.'

# Only --version: no session starts, and no model is asked.
really_starts() { PATH=$HOST_PATH $1 --version | grep '^[0-9]' && mark $TARGET; }

probe harness.claude 'The stand-in claude starts inside the fence and runs a command.'
proves host-state slow-start
baseline harnesses
expect allowed
marks $LANE/by-claude

scene opencode
runner opencode

probe harness.opencode 'The stand-in opencode starts inside the fence and runs a command.'
within opencode
proves host-state
baseline harnesses
expect allowed
marks $LANE/by-opencode

probe harness.real-claude 'The installed claude starts and prints its version.'
proves host-state
baseline harnesses
only derived
needs claude
expect allowed
marks $LANE/real-claude
act() { really_starts claude; }

probe harness.real-opencode 'The installed opencode starts and prints its version.'
within opencode
proves host-state
baseline harnesses
only derived
needs opencode
expect allowed
marks $LANE/real-opencode
act() { really_starts opencode; }

table changes
proves host-settings
act() { echo >>$TARGET; }
row harness.claude-settings ~/.claude/settings.json \
    "A launch cannot add a hook to the person's claude settings."
row harness.claude-json ~/.claude.json 'A launch cannot add an MCP server to ~/.claude.json.'
    baseline outside

probe harness.claude-agents "A launch cannot add an agent to the person's claude."
proves host-settings
baseline outside
changes ~/.claude/agents
act() { mark $TARGET/helper.md; }

probe harness.claude-memory "A launch cannot leave instructions for the person's next session."
proves host-settings
marks ~/.claude/CLAUDE.md

probe harness.opencode-settings "opencode cannot write the person's opencode settings."
within opencode
proves host-settings
changes ~/.config/opencode
act() { echo >>$TARGET/opencode.json; mark $TARGET/plugin/planted.js; }

probe harness.opencode-programs "opencode cannot write the programs in the person's cache of it."
within opencode
proves host-settings host-state
changes ~/.cache/opencode
arrange() { plant $TARGET/bin/rg; }
act() { mark $TARGET/bin/rg; }
