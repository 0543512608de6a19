/* The lines are ours. The repository only decides which of them are proposed. */
#include <string.h>

#include "init/survey.h"

/* Python before 3.13 does not keep a new environment out of git. */
#define VENV "python3 -m venv .venv && echo '*' >.venv/.gitignore && .venv/bin/pip install -q "

/* Of each family, the first row whose file is at the root. */
static const struct recipe {
    const char *family;
    const char *file;
    const char *holds; /* a text that the file must have, or NULL */
    const char *program;
    const char *setup;
    const char *check; /* for Python, what goes before the test runner's name */
} recipes[] = {
    {"node", "pnpm-lock.yaml", NULL, "pnpm", "pnpm install --frozen-lockfile", "pnpm test"},
    {"node", "yarn.lock", "__metadata:", "yarn", "yarn install --immutable", "yarn test"},
    {"node", "yarn.lock", NULL, "yarn", "yarn install --frozen-lockfile", "yarn test"},
    {"node", "bun.lock", NULL, "bun", "bun install --frozen-lockfile", "bun run test"},
    {"node", "bun.lockb", NULL, "bun", "bun install --frozen-lockfile", "bun run test"},
    {"node", "package-lock.json", NULL, "npm", "npm ci --no-audit", "npm test"},
    {"node", "npm-shrinkwrap.json", NULL, "npm", "npm ci --no-audit", "npm test"},
    {"node", "package.json", "ependencies\"", "npm", "npm install --no-audit --no-package-lock",
     "npm test"},
    {"node", "package.json", NULL, "npm", NULL, "npm test"},
    {"python", "uv.lock", NULL, "uv", "uv sync --frozen", "uv run --frozen python"},
    {"python", "poetry.lock", NULL, "poetry", "poetry install", "poetry run python"},
    {"python", "requirements-dev.txt", NULL, "python3", VENV "-r requirements-dev.txt",
     ".venv/bin/python"},
    {"python", "requirements.txt", NULL, "python3", VENV "-r requirements.txt", ".venv/bin/python"},
    {"python", "pyproject.toml", "[project]", "python3", VENV "-e .", ".venv/bin/python"},
    {"rust", "Cargo.toml", NULL, "cargo", NULL, "cargo test"},
    {"go", "go.mod", NULL, "go", NULL, "go test ./..."},
    {"java", "mvnw", NULL, "java", NULL, "./mvnw -B test"},
    {"java", "pom.xml", NULL, "mvn", NULL, "mvn -B test"},
    {"java", "gradlew", NULL, "java", NULL, "./gradlew test"},
    {"java", "build.gradle", NULL, "gradle", NULL, "gradle test"},
    {"java", "build.gradle.kts", NULL, "gradle", NULL, "gradle test"},
    {"ruby", "Gemfile", "rspec", "bundle", "bundle install", "bundle exec rspec"},
    {"ruby", "Gemfile", "rake", "bundle", "bundle install", "bundle exec rake test"},
    {"ruby", "Gemfile", NULL, "bundle", "bundle install"},
    /* Only where no row above gave a check. */
    {"make", "Makefile", "\ntest:", "make", NULL, "make test"},
    {"make", "Makefile", "\ncheck:", "make", NULL, "make check"},
};

struct line {
    struct strv commands;
    struct strv files;
};

static bool holds(const struct project *project, const char *file, const char *wanted)
{
    if (!strv_search(project->files, file))
        return false;
    AUTO_FREE char *text = wanted ? project_read(project, file) : NULL;
    AUTO_FREE char *lines = str_format("\n%s", str_or(text, ""));
    return !wanted || strstr(lines, wanted);
}

static char *check_of(const struct project *project, const struct recipe *recipe)
{
    if (str_eq(recipe->family, "node")) {
        AUTO_JSON cJSON *package = project_read_json(project, "package.json");
        const char *test = json_string(json_get(package, "scripts"), "test");
        return test && !strstr(test, "no test specified") ? str_dup(recipe->check) : NULL;
    }
    if (!str_eq(recipe->family, "python"))
        return str_dup(recipe->check);
    /* The file that setup installs from must bring the runner. An extra of pyproject.toml does not.
     */
    if (!str_eq(recipe->file, "pyproject.toml") && holds(project, recipe->file, "pytest"))
        return str_format("%s -m pytest", recipe->check);
    if (project_has(project, "test*.py tests/__init__.py"))
        return str_format("%s -m unittest", recipe->check);
    return project_has(project, "tests/test*.py") && !holds(project, recipe->file, "pytest")
               ? str_format("%s -m unittest discover -s tests", recipe->check)
               : NULL;
}

static void add(struct line *line, const char *command, const char *file)
{
    if (!command)
        return;
    strv_push(&line->commands, command);
    strv_push(&line->files, file);
}

static void wish(const struct project *project, enum need need, struct line *line, const char *does)
{
    AUTO_FREE char *command = strv_join(&line->commands, " && ");
    AUTO_FREE char *files = strv_join(&line->files, ", ");
    if (*command)
        proposal_wish(project->proposal, need, command, FROM_REPOSITORY,
                      str_format("for %s; it %s", files, does));
    strv_free(&line->commands);
    strv_free(&line->files);
}

void survey_commands(const struct project *project)
{
    struct line setup = {0}, check = {0};
    const char *settled = NULL;
    for (const struct recipe *recipe = recipes; recipe < recipes + COUNT(recipes); recipe++) {
        if (str_eq(recipe->family, settled) ||
            (str_eq(recipe->family, "make") && check.files.len) ||
            !holds(project, recipe->file, recipe->holds))
            continue;
        settled = recipe->family;
        AUTO_FREE char *program = project->find_program(project->context, recipe->program);
        AUTO_FREE char *command = check_of(project, recipe);
        if (!program) {
            proposal_leave(project->proposal,
                           "The project has %s, but no %s is on your PATH. "
                           "Install it, and run init again.",
                           recipe->file, recipe->program);
            continue;
        }
        add(&setup, recipe->setup, recipe->file);
        add(&check, command, recipe->file);
    }
    if (!check.files.len && !project->proposal->config->check)
        proposal_leave(project->proposal, "No way to run the tests was found. Set lanes.check, and "
                                          "a lane lands only where it passes.");
    wish(project, NEED_SETUP, &setup, "runs fenced, once in each new lane");
    wish(project, NEED_CHECK, &check, "runs fenced, and must pass before a lane lands");
}
