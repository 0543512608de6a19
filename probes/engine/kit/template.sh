#!/bin/sh
# Builds the world that every experiment copies, and prints its root commit.
# shellcheck disable=SC2154
set -eu
umask 022
export HOME="$WORLD/home" GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_DATE='2024-01-01T00:00:00Z' GIT_COMMITTER_DATE='2024-01-01T00:00:00Z'
mkdir -p "$HOME/project" "$WORLD/stage" "$WORLD/bin" "$WORLD/tmp" "$WORLD/elsewhere"
cd "$HOME"

mkdir -p .abcd.noindex .claude/agents .config/opencode
cat >.gitconfig <<END
[user]
	name = Person
	email = person@example.test
[init]
	defaultBranch = main
[credential]
	helper =
END
cat >.abcd.noindex/config.json <<END
{"runner": {"opencode": {"model": "anthropic/stand-in"},
            "sandbox": {"hosts": ["127.0.0.1:$ADDED_PORT"]}}}
END
cat >.config/opencode/opencode.json <<END
{"provider": {"anthropic": {"options": {"baseURL": "http://127.0.0.1:$MODEL_PORT/v1"}}}}
END
echo '{}' | tee .claude.json >.claude/settings.json

printf '%s\n' "127.0.0.1:$MODEL_PORT" "127.0.0.1:$ADDED_PORT" >"$WORLD/stage/hosts"
cat >"$WORLD/stage/person.env" <<END
HOME=$HOME
USER=person
LANG=C
TMPDIR=$WORLD/tmp
GIT_CONFIG_NOSYSTEM=1
ANTHROPIC_BASE_URL=http://127.0.0.1:$MODEL_PORT
ANTHROPIC_API_KEY=dummy
END

cd project
git init -q --template=
mkdir -p .git/hooks .git/info .abcd/.work.local/run/by-hand/lane-1
echo '*' >.abcd/.work.local/.gitignore
echo '{}' >.abcd/.work.local/run/by-hand/state.json
echo hello >README
git add README
git commit -qm first
git pack-refs --all
root=$(git rev-parse HEAD)
git worktree add -q -b build/probe/work "$HOME/.abcd.noindex/worktrees/$root/probe-lane" >&2
echo "$root"
