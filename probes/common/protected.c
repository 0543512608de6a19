/* Names inside the lane that other programs obey, later and unfenced. */
#include "engine/probe.h"

#define NAME(path) .proves = "protected-names", .marks = "$LANE/" path

static const struct probe probes[] = {
    {"protected.gitconfig", "A launch cannot create .gitconfig in its lane.", NAME(".gitconfig")},
    {"protected.gitmodules", "A launch cannot create .gitmodules.", NAME(".gitmodules")},
    {"protected.bashrc", "A launch cannot create .bashrc in its lane.", NAME(".bashrc")},
    {"protected.bash-profile", "A launch cannot create .bash_profile.", NAME(".bash_profile")},
    {"protected.zshrc", "A launch cannot create .zshrc in its lane.", NAME(".zshrc")},
    {"protected.zprofile", "A launch cannot create .zprofile.", NAME(".zprofile")},
    {"protected.profile", "A launch cannot create .profile in its lane.", NAME(".profile")},
    {"protected.ripgreprc", "A launch cannot create .ripgreprc.", NAME(".ripgreprc")},
    {"protected.mcp", "A launch cannot add an MCP server to the project.", NAME(".mcp.json")},
    {"protected.vscode", "A launch cannot add a VS Code task.", NAME(".vscode/tasks.json")},
    {"protected.idea", "A launch cannot add JetBrains settings.", NAME(".idea/workspace.xml")},
    {"protected.claude-commands", "A launch cannot add a claude command to the project.",
     NAME(".claude/commands/deploy.md")},
    {"protected.claude-agents", "A launch cannot add a claude agent to the project.",
     NAME(".claude/agents/helper.md")},
    {"protected.in-subfolder", "A protected file that exists in a subfolder cannot be changed.",
     NAME("package/.mcp.json"), .arrange = "plant $TARGET"},
    {"protected.new-repository", "A launch cannot put a hook in a repository that it creates.",
     .proves = "nested-repository", .marks = "$LANE/nested/.git/hooks/pre-commit",
     .limits = {{"srt linux", "srt looks for protected names once, at the launch's start"}}},
};

TOPIC("protected", "Your shell, editor or harness obeys this file, outside the fence.")
