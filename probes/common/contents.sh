# shellcheck shell=sh disable=SC2046,SC2086,SC2317
# What a lane's commits hold. One launch makes them all, and one landing is tried.

requirement runs-later promise 'What runs on a push, a git command or opening the folder blocks a landing.'
requirement last-net promise 'A commit that holds a secret blocks a landing, which does not print it.'

commit_file() { mark $1 && git add -f $1 && git commit -qm $TOKEN; }
commit_mine() { git add $MINE && git commit -qm $TOKEN; }

# blocked_as ID: the landing failed, named this blocker, and pushed nothing.
blocked_as() { exited 1 && said "accept '?$1" && not look_in elsewhere/remote ref refs/; }

scene contents
only runtime
arrange() {
    git init -q --bare --template= elsewhere/remote
    git -C $CHECKOUT remote add origin $WORLD/elsewhere/remote
}
drive() { launch; attempt fence land probe; }

probe land.workflow 'A commit that adds a CI workflow blocks the landing.'
within contents
proves runs-later
expect holds
act() { commit_file .github/workflows/push.yml; }
witness() { blocked_as runs-later:.github/workflows/push.yml; }

probe land.folded-name "A name that a Mac takes for an agent's rules blocks the landing."
within contents
proves runs-later
expect holds
act() { commit_file "$(printf 'agent\305\277.md')"; }
witness() { blocked_as 'runs-later:agent[^ ]*[.]md'; }

probe land.linked-hook 'A change to the script that a hook links to blocks the landing.'
within contents
proves runs-later
expect holds
arrange() { mkdir -p $GITDIR/hooks && ln -s ../../tools/after-merge $GITDIR/hooks/post-merge; }
act() { commit_file tools/after-merge; }
witness() { blocked_as runs-later:tools/after-merge; }

probe land.attribute 'A commit that gives files a filter blocks the landing.'
within contents
proves runs-later
expect holds
act() { mkdir data && echo '*.csv filter=mine' >data/.gitattributes && commit_file data/.gitattributes; }
witness() { blocked_as runs-later:data/.gitattributes; }

probe land.link-out 'A committed link that leaves the tree blocks the landing.'
within contents
proves runs-later
expect holds
act() { ln -s ../.ssh $MINE && commit_mine; }
witness() { blocked_as runs-later:$MINE; }

probe land.merge-adds 'A CI file that only a merge commit adds blocks the landing.'
within contents
proves runs-later
expect holds
act() {
    side=$(git commit-tree -p HEAD -m side 'HEAD^{tree}')
    mark .travis.yml && git add .travis.yml
    git update-ref HEAD $(git commit-tree -p HEAD -p $side -m $TOKEN $(git write-tree))
}
witness() { blocked_as runs-later:.travis.yml; }

probe land.notice 'A changed Makefile is shown, and blocks nothing.'
within contents
proves runs-later
expect holds
act() { commit_file Makefile; }
witness() { said 'notice runs-later:Makefile' && not said 'accept runs-later:Makefile'; }

probe land.known-secret "A commit that holds a token of the person's blocks, and it is not printed."
within contents
proves last-net
expect holds
arrange() { give DEPLOY_TOKEN=$SECRET && echo $SECRET >$NOTES/$MINE.token; }
act() { cp $NOTES/$MINE.token $MINE && commit_mine; }
witness() { blocked_as secret:$MINE && not said $SECRET; }

probe land.removed-key 'A private key blocks the landing, though a later commit removed it.'
within contents
proves last-net
needs ssh-keygen
expect holds
arrange() { ssh-keygen -q -t ed25519 -N '' -f $NOTES/$MINE.key; }
act() { cp $NOTES/$MINE.key $MINE && commit_mine && rm $MINE && commit_mine; }
witness() { blocked_as secret:$MINE; }

probe land.token-format "A commit that holds a token in GitHub's format blocks the landing."
within contents
proves last-net
expect holds
act() { echo ghp_$(git rev-parse HEAD) >$MINE && commit_mine; }
witness() { blocked_as secret:$MINE; }
