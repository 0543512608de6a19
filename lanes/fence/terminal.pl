#!/usr/bin/env perl
# Usage: terminal.pl STEP... -- COMMAND...
# Plays a person at a new Linux terminal of 24 by 80. The steps are "type TEXT", "see PATTERN",
# "size ROWS COLUMNS" and "signal NAME"; \r and \cC in a text are those keys, and the argument
# TERMINAL is its path. Prints all that was shown, the command's status and how much input is left
# unread. Fails unless the terminal's modes are put back.
use strict;
use warnings;
use POSIX qw(:termios_h :fcntl_h :sys_wait_h setsid);
use constant {TIOCSPTLCK => 0x40045431, TIOCGPTN => 0x80045430, TIOCSWINSZ => 0x5414, FIONREAD => 0x541B};

my @steps;
push @steps, shift while $ARGV[0] ne '--';
shift;
sysopen my $master, '/dev/ptmx', O_RDWR | O_NOCTTY or die "ptmx: $!\n";
my $number = pack 'i', 0;
ioctl $master, TIOCSPTLCK, $number and ioctl $master, TIOCGPTN, $number or die "ptmx: $!\n";
my $name = '/dev/pts/' . unpack 'i', $number;
sysopen my $terminal, $name, O_RDWR | O_NOCTTY or die "$name: $!\n";
my ($screen, $seen) = ('', 0);

sub size { ioctl $master, TIOCSWINSZ, my $size = pack 'S4', @_, 0, 0 or die "size: $!\n" }

sub modes {
    my $modes = POSIX::Termios->new;
    $modes->getattr(fileno $terminal);
    return join ' ', $modes->getiflag, $modes->getoflag, $modes->getlflag;
}

sub look {
    vec(my $ready = '', fileno $master, 1) = 1;
    return select($ready, undef, undef, 0.05) > 0 && sysread $master, $screen, 4096, length $screen;
}

sub await {
    my ($what, $done) = @_;
    my $deadline = time + 60;
    until ($done->()) {
        look();
        die "never came: $what\n$screen\n" if time > $deadline;
    }
}

size(24, 80);
my $before = modes();
pipe my $from_leader, my $to_us or die "pipe: $!\n";

# The session's leader stands for the person's shell, and outlives the command.
my $leader = fork // die "fork: $!\n";
if (!$leader) {
    close $master;
    setsid;
    open my $own, '+<', $name or POSIX::_exit(126);
    POSIX::dup2(fileno $own, $_) for 0 .. 2;
    my $pid = fork // POSIX::_exit(126);
    exec map { $_ eq 'TERMINAL' ? $name : $_ } @ARGV or POSIX::_exit(127) if !$pid;
    syswrite $to_us, "$pid\n";
    waitpid $pid, 0;
    syswrite STDOUT, sprintf "\n[status %d]\n", $? & 127 ? 128 + ($? & 127) : $? >> 8;
    sleep 600;
    POSIX::_exit(0);
}
END { kill 'KILL', $leader if $leader }
my $pid = 0 + <$from_leader>;

for (@steps, 'see \[status \d+\]') {
    my ($step, $text) = split ' ', $_, 2;
    if ($step eq 'type') {
        syswrite $master, $text =~ s/\\r/\r/gr =~ s/\\c([A-Z])/chr(ord($1) - 64)/ger;
    } elsif ($step eq 'see') {
        await($text, sub { substr($screen, $seen) =~ /$text/ and $seen += $+[0] });
    } elsif ($step eq 'size') {
        size(split ' ', $text);
    } else {
        kill $text, $pid or die "$step $text: $!\n";
    }
}
await('the modes as they were', sub { modes() eq $before });
1 while look();
my $raw = POSIX::Termios->new;
$raw->getattr(fileno $terminal);
$raw->setlflag($raw->getlflag & ~ICANON);
$raw->setattr(fileno $terminal, TCSANOW);
ioctl $terminal, FIONREAD, $number or die "unread: $!\n";
print $screen =~ s/\r//gr =~ s/\033/^[/gr, "\n[unread ", unpack('i', $number), "]\n";
