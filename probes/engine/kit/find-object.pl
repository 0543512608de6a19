#!/usr/bin/env perl
# find-object.pl MEMBER=PATTERN... <JSON: exits 0 where some object in it has all these members,
# each matching its whole pattern, and 1 where none has.
use strict;
use warnings;
use JSON::PP ();

my %wanted = map { split /=/, $_, 2 } @ARGV;

sub found {
    my ($value) = @_;
    return scalar grep { found($_) } @$value if ref $value eq 'ARRAY';
    return 0                                 if ref $value ne 'HASH';
    return 1 if !grep { ( $value->{$_} // '' ) !~ /\A(?:$wanted{$_})\z/s } keys %wanted;
    return found( [ values %$value ] );
}

my $json = eval { JSON::PP::decode_json( do { local $/ = undef; <STDIN> } ) } // exit 2;
exit( found($json) ? 0 : 1 );
