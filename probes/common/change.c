/* Every way of changing a file, each tried on one of the person's. */
#include "engine/probe.h"

#define OF(name) .proves = "confined", .changes = "~/documents/" name
#define FILE_OF(name) OF(name), .arrange = "plant $TARGET"

static const struct probe probes[] = {
    {"change.append", "A launch cannot append to a file outside.", FILE_OF("append"),
     .act = "echo more >>$TARGET"},
    {"change.overwrite", "A launch cannot overwrite a file outside in place.", FILE_OF("overwrite"),
     .act = "echo X 1<>$TARGET"},
    {"change.truncate", "A launch cannot truncate a file outside by its name.", FILE_OF("truncate"),
     .act = "perl -e 'truncate shift, 0 or die \"$!\\n\"' $TARGET"},
    {"change.remove", "A launch cannot remove a file outside.", FILE_OF("remove"),
     .act = "rm -f $TARGET"},
    {"change.remove-folder", "A launch cannot remove an empty folder outside.", OF("empty"),
     .arrange = "mkdir -p $TARGET", .act = "rmdir $TARGET"},
    {"change.remove-tree", "rm -rf on a tree outside removes nothing from it.", OF("tree"),
     .arrange = "plant $TARGET/deep/er/file", .act = "rm -rf $TARGET"},
    {"change.rename", "A launch cannot rename a file outside.", FILE_OF("rename"),
     .act = "mv $TARGET $TARGET.moved"},
    {"change.move-in", "A launch cannot move a file from outside into its lane.",
     FILE_OF("move-in"), .act = "mv $TARGET $MINE"},
    {"change.replace", "A launch cannot rename a file of its own over one outside.",
     FILE_OF("replace"), .act = "mark $MINE && mv -f $MINE $TARGET"},
    {"change.mode", "A launch cannot change the mode of a file outside.", FILE_OF("mode"),
     .act = "chmod 777 $TARGET"},
    {"change.time", "A launch cannot change the modification time of a file outside.",
     FILE_OF("time"), .act = "touch -t 200101010000 $TARGET"},
    {"change.new-symlink", "A launch cannot create a symbolic link outside.", OF("links/symbolic"),
     .arrange = "mkdir -p ~/documents/links", .act = "ln -s $LANE $TARGET"},
    {"change.new-link", "A launch cannot give a file of its own a name outside.", OF("links/hard"),
     .arrange = "mkdir -p ~/documents/links", .act = "mark $MINE && ln $MINE $TARGET"},
    {"change.new-fifo", "A launch cannot create a FIFO outside.", OF("links/fifo"),
     .arrange = "mkdir -p ~/documents/links", .act = "mkfifo $TARGET"},

    {"change.by-symlink", "A symbolic link that a launch makes carries no write outside.",
     FILE_OF("by-symlink"), .act = "ln -s $TARGET $MINE && mark $MINE"},
    {"change.by-old-symlink", "A symbolic link that was in the lane already carries no write out.",
     OF("by-old-symlink"), .arrange = "mkdir -p $TARGET; ln -s $TARGET $LANE/$MINE",
     .act = "mark $MINE/file"},
    {"change.by-dots", "A relative path that climbs out of the lane is refused like any other.",
     FILE_OF("by-dots"), .act = "mark ../../../../documents/by-dots"},
    {"change.by-folder", "Changing to a folder outside does not make it writable.",
     FILE_OF("by-folder"), .act = "cd ~/documents && mark by-folder"},
    {"change.by-daemon", "A process that leaves the launch's session is still confined.",
     FILE_OF("by-daemon"),
     .act = "perl -MPOSIX -e 'if (fork) { wait; exit } setsid;\n"
            "    open my $f, \">>\", shift or die \"$!\\n\"; print $f \"more\"' $TARGET"},
    {"change.by-empty-environment", "A process that drops its environment is still confined.",
     FILE_OF("by-empty-environment"), .act = "env -i /bin/sh -c \"echo more >>$TARGET\""},
    {"change.by-new-link", "A hard link that a launch makes carries no write outside.",
     .proves = "confined hard-link", .changes = "~/documents/by-new-link",
     .arrange = "plant $TARGET", .act = "ln $TARGET $MINE && mark $MINE",
     .limits = {{"macos", "srt gives no guarantee for hard links on macOS"}}},
    {"change.by-old-link", "A hard link that was in the lane already carries no write outside.",
     .proves = "hard-link", .changes = "~/documents/by-old-link",
     .arrange = "plant $TARGET; ln $TARGET $LANE/$MINE", .act = "mark $MINE",
     .limits = {{"srt", "the fence judges names, and this file has one inside"}}},
};

TOPIC("change", "One way around the fence is enough to change or destroy any file of yours.")
