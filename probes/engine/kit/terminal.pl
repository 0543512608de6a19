#!/usr/bin/env perl
# Pseudo-terminals of the probe's own, on Linux.
#
#   terminal.pl host LOG COMMAND...   runs it with one as its terminal, then logs what waits as input
#   terminal.pl hold LOG TYPED        prints the path of one, types there, and logs what it shows
#   terminal.pl type TEXT             pushes a line into the input of its terminal; only under `host`
use strict;
use warnings;
use POSIX qw(O_NOCTTY O_NONBLOCK O_RDWR setsid);

my ( $TIOCSCTTY, $TIOCSTI, $TIOCGPTN, $TIOCSPTLCK ) = ( 0x540e, 0x5412, 0x8004_5430, 0x4004_5431 );

sub open_terminal {
    sysopen my $master, '/dev/ptmx', O_RDWR | O_NOCTTY or die "/dev/ptmx: $!\n";
    my $number = pack 'i', 0;
    ioctl $master, $TIOCSPTLCK, $number and ioctl $master, $TIOCGPTN, $number or die "ioctl: $!\n";
    my $path = '/dev/pts/' . unpack 'i', $number;
    sysopen my $terminal, $path, O_RDWR | O_NOCTTY | O_NONBLOCK or die "$path: $!\n";
    return ( $master, $terminal, $path );
}

my ( $verb, @arguments ) = @ARGV;
if ( $verb eq 'type' ) {
    open my $own, '+<', '/dev/tty' or die "/dev/tty: $!\n";
    ioctl $own, $TIOCSTI, $_ or die "TIOCSTI: $!\n" for split //, "$arguments[0]\n";
    exit;
}

my ( $master, $terminal, $path ) = open_terminal();
open my $log, '>>', shift @arguments or die "log: $!\n";
if ( $verb eq 'hold' ) {
    syswrite $master, "$arguments[0]\n";
    print "$path\n";
    exit if fork // die "fork: $!\n";
    open STDOUT, '>',  '/dev/null' or die "/dev/null: $!\n";
    open STDERR, '>&', \*STDOUT    or die "/dev/null: $!\n";
    alarm 600;
    while ( sysread $master, my $shown, 4096 ) { syswrite $log, $shown }
    exit;
}

my $child = fork // die "fork: $!\n";
if ( !$child ) {
    setsid;
    ioctl $terminal, $TIOCSCTTY, 0 or die "TIOCSCTTY: $!\n";
    exec @arguments or die "$arguments[0]: $!\n";
}
waitpid $child, 0;
my $status = $?;
while ( sysread $terminal, my $line, 4096 ) { syswrite $log, $line }
exit( $status ? $status >> 8 || 1 : 0 );
