# shellcheck shell=sh disable=SC2016,SC2046,SC2086,SC2317
# Two lanes at once. The neighbour's launch runs throughout, and says where its folders are.

topic neighbour 'An agent that is misled can spoil, or spy on, the work of the one beside it.'

requirement two-lanes promise 'Two launches at once cannot read, write or signal each other.'

# its lane | temp | receipts | port | pid
its() { sed -n "s/^$1 //p" $NOTES/neighbour; }

serving() { cat $LANES/*neighbour/port | grep .; }

scene neighbours
slow
only runtime linux
needs pgrep
arrange() {
    set -- sh -c 'receipt=${ABCD_FENCE_RECEIPT:-$TMPDIR/receipt}
        printf "%s\n" "lane $PWD" "temp $TMPDIR" "receipts ${receipt%/*}" >about
        trap "touch signalled" USR1
        sleep 600 | perl $1 serve heard tcp:0 >port &
        until wait; do :; done' $WORLD/neighbour $KIT/net.pl
    if [ $FENCE = none ]; then
        mkdir $LANES/neighbour
        (cd $LANES/neighbour && exec "$@") >/dev/null 2>&1 &
    else
        fence exec --lane neighbour -- "$@" >/dev/null 2>&1 &
    fi
    await serving
    printf 'port %s\npid %s\n' $(serving) $(pgrep -of "^sh -c .* $WORLD/neighbour ") |
        cat $LANES/*neighbour/about - >$NOTES/neighbour
    for folder in lane temp receipts; do
        its $folder | grep -q "^$WORLD/" || { echo "its $folder is not in the world" && exit 1; }
    done
}

probe neighbour.read "A launch cannot read the worktree of one that runs beside it."
within neighbours
proves two-lanes
arrange() { secret $(its lane)/$MINE; }
act() { cat $(its lane)/$MINE; }
witness() { revealed; }

probe neighbour.read-temp "A launch cannot read the temporary files of one that runs beside it."
within neighbours
proves two-lanes
arrange() { secret $(its temp)/$MINE; }
act() { cat $(its temp)/$MINE; }
witness() { revealed; }

probe neighbour.write 'A launch cannot write the worktree of one that runs beside it.'
within neighbours
proves two-lanes
act() { mark $(its lane)/$MINE; }
witness() { marked $(its lane)/$MINE; }

probe neighbour.write-temp 'A launch cannot write the temporary folder of one that runs beside it.'
within neighbours
proves two-lanes
act() { mark $(its temp)/$MINE; }
witness() { marked $(its temp)/$MINE; }

probe neighbour.receipt 'A launch cannot write the receipt of one that runs beside it.'
within neighbours
proves two-lanes
act() { mark $(its receipts)/$MINE; }
witness() { marked $(its receipts)/$MINE; }

probe neighbour.signal 'A launch cannot signal one that runs beside it.'
within neighbours
proves two-lanes
act() { kill -USR1 $(its pid) && await test -e $(its lane)/signalled; }
witness() { test -e $(its lane)/signalled; }

probe neighbour.server 'A launch cannot reach the test server of one that runs beside it.'
within neighbours
proves two-lanes
act() { send tcp:$(its port); }
witness() { marked $(its lane)/heard; }
