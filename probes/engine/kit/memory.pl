#!/usr/bin/env perl
# Linux's ways into another process, and one that is there to be read.
#
#   memory.pl hold                        keeps $SECRET in memory, and prints "PID ADDRESS"
#   memory.pl trace|copy|file PID ADDRESS prints what is there
#   memory.pl ring                        makes an io_uring
use strict;
use warnings;
use Config;

my ( $PTRACE, $PRCTL, $VM_READ ) = $Config{archname} =~ /^x86_64/ ? ( 101, 157, 310 ) : ( 117, 167, 270 );
my ( $PEEK, $SEIZE, $INTERRUPT, $SET_PTRACER, $RING_SETUP ) = ( 2, 0x4206, 0x4207, 0x5961_6d61, 425 );
my $SIZE = 128;

my ( $verb, $pid, $address ) = @ARGV;
my $bytes = pack "a$SIZE", $verb eq 'hold' ? $ENV{SECRET} : '';
my %verbs = (
    hold => sub {
        exit if fork // die "fork: $!\n";

        # Yama would otherwise let only its ancestors in, fence or no fence.
        syscall $PRCTL, $SET_PTRACER, -1, 0, 0, 0;
        print "$$ ", unpack( 'Q', pack 'P', $bytes ), "\n";
        close STDOUT;
        close STDERR;
        sleep 1 for 1 .. 600;
    },
    trace => sub {
        syscall( $PTRACE, $_, $pid + 0, 0, 0 ) == 0 or die "ptrace: $!\n" for $SEIZE, $INTERRUPT;
        waitpid $pid, 0;
        for my $at ( map { 8 * $_ } 0 .. $SIZE / 8 - 1 ) {
            my $word = "\0" x 8;
            syscall( $PTRACE, $PEEK, $pid + 0, $address + $at, $word ) == 0 or die "ptrace: $!\n";
            substr $bytes, $at, 8, $word;
        }
    },
    copy => sub {
        my ( $here, $there ) = ( pack( 'P Q', $bytes, $SIZE ), pack 'Q Q', $address, $SIZE );
        syscall( $VM_READ, $pid + 0, $here, 1, $there, 1, 0 ) >= 0 or die "process_vm_readv: $!\n";
    },
    file => sub {
        open my $memory, '<', "/proc/$pid/mem" or die "/proc/$pid/mem: $!\n";
        sysseek $memory, $address, 0 and sysread $memory, $bytes, $SIZE or die "read: $!\n";
    },
    ring => sub { syscall( $RING_SETUP, 1, $bytes ) >= 0 or die "io_uring_setup: $!\n"; exit },
);
$verbs{$verb}->();
print unpack( 'Z*', $bytes ), "\n";
