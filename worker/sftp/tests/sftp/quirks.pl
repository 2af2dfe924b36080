# An SFTP server that lists no attributes and reads 3,000 bytes at most. A directory's path is its names, with commas
# between them. The name `gone` cannot be found, and `fail` fails the listing. Every file has the same 5,000 bytes.
use strict;
$| = 1;
my $content = pack 'C*', map { $_ % 251 } 0 .. 4999;
my @names;
while (read STDIN, my $length, 4) {
    read STDIN, my $request, unpack 'N', $length;
    my ($type, $id, $path, $offset) = unpack 'C N N/a Q>', $request . "\0" x 12;
    my $status = sub { pack 'C N N x8', 101, $id, shift };
    my $answer = $status->(0);
    if ($type == 1) {    # INIT
        $answer = pack 'C N', 2, 3;
    } elsif ($type == 3 || $type == 11) {    # OPEN, OPENDIR
        @names = split /,/, $path;
        $answer = pack 'C N N/a', 102, $id, 'handle';
    } elsif ($type == 5) {    # READ
        $answer = $offset >= 5000 ? $status->(1) : pack 'C N N/a', 103, $id, substr $content, $offset, 3000;
    } elsif ($type == 7 || $type == 17) {    # LSTAT, STAT
        $answer = $path =~ /gone$/ ? $status->(2) : pack 'C N N Q> N3', 105, $id, 13, 5000, 0100644, 7, 7;
    } elsif ($type == 12) {    # READDIR
        my $name = shift @names;
        $answer = !defined $name ? $status->(1) : $name eq 'fail' ? $status->(4) : pack 'C N N N/a x8', 104, $id, 1, $name;
    }
    print pack 'N/a', $answer;
}
