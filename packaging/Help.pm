# Reads a program's --help, and each verb's, for the manual page and the completions.
package Help;

use strict;
use warnings;

sub output {
    my @command = @_;
    open my $pipe, '-|', @command or die "cannot run $command[0]: $!\n";
    my $text = do { local $/; <$pipe> };
    close $pipe or die "@command failed\n";
    return $text;
}

# A two-column list as [term, text] pairs. A deeper line continues the one before it.
sub pairs {
    my @pairs;
    for (@_) {
        if (/^  (\S.*?)(?:\s{2,}(.*))?$/) { push @pairs, [$1, $2 // ''] }
        elsif (@pairs)                    { $pairs[-1][1] .= s/^\s*/ /r }
    }
    $_->[1] =~ s/^ // for @pairs;
    return @pairs;
}

# A help text as blocks, each {title, lines}. A paragraph's title is empty.
sub blocks {
    my ($text) = @_;
    my @blocks;
    for my $block (split /\n{2,}/, $text) {
        my @lines = split /\n/, $block;
        my $title = '';
        if ($lines[0] =~ s/^Usage: //) {
            $title = 'Usage';
            s/^ {7}// for @lines;
        } elsif (@lines > 1 && $lines[0] =~ /^(\w[\w ]*):$/) {
            $title = $1;
            shift @lines;
        }
        push @blocks, {title => $title, lines => \@lines};
    }
    return \@blocks;
}

sub lines_of {
    my ($blocks, $title) = @_;
    return map { @{ $_->{lines} } } grep { $_->{title} =~ $title } @$blocks;
}

sub read_verb {
    my ($path, $program, $name, $summary) = @_;
    my $blocks = blocks(output($path, $name, '--help'));
    my @usage = lines_of($blocks, qr/^Usage$/);
    my (@options, %seen);
    for my $pair (pairs(lines_of($blocks, qr/^Options/)), map { [$_, ''] } @usage) {
        while ($pair->[0] =~ /(--[a-z][a-z-]*)(?: '?([A-Z][\w\/]*|\w+(?:\|\w+)+))?/g) {
            push @options, {name => $1, value => $2, text => $pair->[1]} unless $seen{$1}++;
        }
    }
    return {
        name    => $name,
        summary => $summary,
        blocks  => $blocks,
        options => \@options,
        words   => [grep { !$seen{$_}++ } map { /^\Q$program $name\E ([a-z]+)\b/ } @usage],
        takes_lane => scalar(grep { /^\Q$program $name\E \[?LANE\b/ } @usage),
        many_lanes => scalar(grep { /\bLANE\.\.\./ } @usage),
    };
}

# {name, version, blocks, verbs}
sub read_program {
    my ($path) = @_;
    my ($name, $version) = split ' ', output($path, '--version');
    my $blocks = blocks(output($path, '--help'));
    my @verbs = map { read_verb($path, $name, @$_) } pairs(lines_of($blocks, qr/^Verbs$/));
    die "$path --help lists no verb\n" unless @verbs;
    return {name => $name, version => $version, blocks => $blocks, verbs => \@verbs};
}

1;
