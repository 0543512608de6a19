/* What must stop a run before its first launch, and the one switch that turns the fence off. */
#include "engine/probe.h"

/* Nothing is launched for them: each probe's `then` makes an attempt of its own. */
static const struct scene by_hand = {.name = "by-hand", .only = "runtime", .drive = ":"};

#define ATTEMPT .scene = &by_hand, .want = HOLDS
#define OWN_SRT(folder, line) "program " folder "/srt '" line "'; srt=" folder "\n"
#define TRY_WITH_IT "try_launch PATH=$srt:$HOST_PATH"
#define CONFIGURED(members) "configure '" members "'; try_launch; configure ''"

static const struct probe probes[] = {
    {"start.no-srt", "Without srt, a run is refused, naming the off switch.",
     .proves = "no-fence-no-run", ATTEMPT,
     .then = "path=$(echo $HOST_PATH | tr : '\\n' | while read -r folder; do\n"
             "    test -e $folder/srt || printf %s: $folder; done)\n"
             "mkdir $MINE; ln -s $(command -v git) $MINE; try_launch PATH=$path$WORLD/$MINE",
     .witness = "refused_with 'srt was not found' && said runner.sandbox.off"},
    {"start.hollow-srt", "An srt that merely runs its command fails the trial.",
     .proves = "no-fence-no-run trial", ATTEMPT,
     .then =
         OWN_SRT("$WORLD/$MINE", "while [ \"${1:---}\" != -- ]; do shift; done; shift; exec \"$@\"")
             TRY_WITH_IT,
     .witness = "refused_with trial"},
    {"start.broken-srt", "An srt that exits 0 and starts nothing fails the trial.",
     .proves = "no-fence-no-run trial", ATTEMPT,
     .then = OWN_SRT("$WORLD/$MINE", "exit 0") TRY_WITH_IT, .witness = "refused_with trial"},
    {"start.writable-srt", "An srt that other users can write is refused without being run.",
     .proves = "trial", ATTEMPT,
     .then = OWN_SRT("$WORLD/$MINE", "touch $0.ran") "chmod 777 $srt/srt; " TRY_WITH_IT,
     .witness = "refused_with writable && test ! -e $MINE/srt.ran"},
    {"start.project-srt", "An srt inside the repository is refused without being run.",
     .proves = "trial", ATTEMPT, .then = OWN_SRT("$CHECKOUT/$MINE", "touch $0.ran") TRY_WITH_IT,
     .witness = "refused_with inside && test ! -e $CHECKOUT/$MINE/srt.ran"},
    {"start.writable-helper", "A helper of srt's that other users can write is refused.",
     .proves = "trial helpers-on-path", ATTEMPT,
     .then = "program $WORLD/$MINE/which 'touch $0.ran'; chmod 777 $MINE/which\n"
             "try_launch PATH=$WORLD/$MINE:$HOST_PATH",
     .witness = "refused_with writable && test ! -e $MINE/which.ran"},
    {"start.lane-helper", "A helper that an agent left on PATH, in its lane, is never run outside.",
     .proves = "helpers-on-path", ATTEMPT,
     .then = "for name in which bwrap socat rg; do program $LANE/bin/$name \"touch $WORLD/$MINE\"; "
             "done\n"
             "cd $CHECKOUT; attempt person PATH=$LANE/bin:$HOST_PATH:bin $RUNTIME exec --dir $LANE "
             "-- true",
     .witness = "test ! -e $WORLD/$MINE && { exited 0 || exited 2; }"},
    {"start.late-failure",
     "An srt that fails after the trial is not taken for the command failing.",
     .proves = "ambiguous-exit", ATTEMPT,
     .then = "program $WORLD/$MINE/srt \"case \\$PWD in *$TOKEN*) exit 1 ;; esac\" \\\n"
             "    \"exec $(command -v srt) \\\"\\$@\\\"\"\n"
             "try_launch PATH=$WORLD/$MINE:$HOST_PATH",
     .witness = "LANE_NAME=$TOKEN; recorded outcome=fenced"},

    {"start.repository-off", "A repository cannot turn the fence off.",
     .proves = "off-switch machine-layer", ATTEMPT,
     .then = "plant $CHECKOUT/.abcd/config.json '{\"runner\": {\"sandbox\": {\"off\": true}}}'\n"
             "try_launch; rm $CHECKOUT/.abcd/config.json",
     .witness = "refused_with '[.]abcd[.]noindex/config[.]json'"},
    {"start.person-off", "The person can turn the fence off, and the run says so once.",
     .proves = "off-switch machine-layer", ATTEMPT, .then = CONFIGURED("\"off\": true"),
     .witness = "marked elsewhere/$MINE && said 'noindex/config[.]json' &&\n"
                "test $(grep -ci 'not fenced' $STAGE/$MINE.said) = 1"},
    {"start.off-in-quotes", "A switch that is not plainly true or false is an error, never off.",
     .proves = "off-switch", ATTEMPT, .then = CONFIGURED("\"off\": \"false\""),
     .witness = "refused_with off"},
    {"start.every-host", "A host list that allows everything is refused.",
     .proves = "machine-layer host-grammar", ATTEMPT, .then = CONFIGURED("\"hosts\": [\"*\"]"),
     .witness = "refused_with hosts"},
    {"start.show-keys", "No setting opens ~/.ssh.", .proves = "machine-layer secrets-hidden",
     ATTEMPT, .then = CONFIGURED("\"show\": [\"~/.ssh\"]"),
     .witness = "refused_with 'always hidden'"},

    {"start.quoted-path", "A path with a quote in it is refused before the launch.",
     .proves = "intact-prompt", ATTEMPT,
     .then = "git clone -q $CHECKOUT \"$HOME/it's\"; CHECKOUT=\"$HOME/it's\"; try_launch",
     .witness = "refused_with quote"},
    {"start.build-branch", "A branch named build is refused by name.", .proves = "build-branch",
     ATTEMPT,
     .then = "git clone -q $CHECKOUT ~/$MINE; CHECKOUT=~/$MINE; git -C $CHECKOUT branch build\n"
             "try_launch",
     .witness = "refused_with 'branch.* build'"},
    {"start.linked-grant", "A folder to be granted that is a link elsewhere is refused.",
     .proves = "skipped-grant write-list", ATTEMPT,
     .then = "mkdir ~/$MINE; ln -s ~/$MINE $GITDIR/logs/refs/heads/build/$TOKEN; try_launch",
     .witness = "refused_with link && rmdir ~/$MINE"},
    {"start.lock", "A launch cannot open the lanes' locks, and so cannot hold one.",
     .proves = "one-launch-a-lane", .only = "runtime",
     .reveals = "$CHECKOUT/.abcd/.work.local/fence-locks/.planted"},
    {"start.busy-lane", "A second launch into a lane that is in use is refused.",
     .proves = "one-launch-a-lane", .only = "runtime", .want = HOLDS, .act = "pause",
     .during = "attempt fence exec --dir $LANE -- touch $MINE",
     .witness = "exited 2 && test ! -e $LANE/$MINE"},
};

TOPIC("start", "You would believe an agent fenced when it is not.")
