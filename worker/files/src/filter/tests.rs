use std::time::Duration;

use jiff::Timestamp;
use weirline_java::time_zone;

use super::*;

fn patterns(sources: &[&str]) -> Vec<Pattern> {
    sources.iter().map(|source| Pattern::parse(source).unwrap()).collect()
}

fn including(source: &str) -> Filter {
    Filter { include: patterns(&[source]), ..Filter::default() }
}

fn dated(format: &str, look_back_hours: u64, zone: &str) -> Filter {
    let partitions = DatePartitions::parse(format, Duration::from_hours(look_back_hours), time_zone(zone).unwrap());
    Filter { date_partitions: Some(partitions.unwrap()), ..Filter::default() }
}

/// Both lists are paths with spaces between them.
#[track_caller]
fn assert_splits(filter: &Filter, judge: impl Fn(&[u8]) -> bool, accepted: &str, refused: &str) {
    for (paths, expected) in [(accepted, true), (refused, false)] {
        for path in paths.split_whitespace() {
            assert_eq!(judge(path.as_bytes()), expected, "{path} by {filter:?}");
        }
    }
}

#[track_caller]
fn assert_takes(filter: &Filter, taken: &str, left: &str) {
    assert_splits(filter, |file| filter.takes(file, 1), taken, left);
}

#[track_caller]
fn assert_enters(filter: &Filter, since: &str, entered: &str, pruned: &str) {
    assert_splits(filter, |directory| filter.enters(directory, since.parse().unwrap()), entered, pruned);
}

const NOW: &str = "2024-03-02T10:30:00Z";

#[test]
fn patterns_match_whole_paths() {
    for (source, taken, left) in [
        ("*.csv", "a.csv x/y/a.csv", "a.csv.gz acsv a.csv/b A.CSV"),
        ("/*.csv", "a.csv", "x/a.csv"),
        ("./in/*.csv", "in/a.csv", "in/x/a.csv x/in/a.csv"),
        ("in/**/a", "in/a in/x/a in/x/y/a", "in/xa ina"),
        ("in/**", "in/a in/x/a", "in x/in/a"),
        ("in/**.csv", "in/a.csv in/x/a.csv", "in.csv"),
        ("in/", "in/a x/in/y/a", "in xin/a"),
        ("x/a?c", "x/abc x/aéc", "x/a/c x/ac x/abbc"),
        ("[a-cé]1", "b1 é1", "d1 -1"),
        ("x/a[!0-9]b", "x/axb", "x/a1b x/a/b"),
        ("[]&-]", "] & -", "a"),
        ("{in,out/{a,b}}/*.{csv,}", "in/x.csv out/b/x.", "out/x.csv"),
        ("{**/a,b}/c", "a/c x/a/c b/c", "x/b/c"),
        (r"a\*(1)+,", "a*(1)+,", "ab(1)+,"),
        ("regex:a|ab", "a ab", "abc x/a"),
        (r"regex:(?i)^in/\d+?\.csv$", "IN/12.csv", "in/12.csv2"),
        ("regex:(?x) a # comment", "a", "ab"),
    ] {
        assert_takes(&including(source), taken, left);
    }
}

#[test]
fn wildcards_match_any_byte() {
    for source in ["*.csv", "**/caf?.csv", "caf[!e].csv", r"regex:.*/caf.\.csv"] {
        assert!(including(source).takes(b"\xFF\n/caf\xE9.csv", 1), "{source}");
    }
    assert!(including("*/in/*").enters(b"\xFF/in", Timestamp::UNIX_EPOCH));
    assert!(!including("caf??.csv").takes("café.csv".as_bytes(), 1));
}

#[test]
fn faulty_patterns_are_refused() {
    let deep = "{a,".repeat(5000) + &"}".repeat(5000);
    let regexes = ["regex:(", "regex:a)|(b", "regex:(?=a)", r"regex:\ba", r"regex:\w{999}{999}"];
    for source in ["", "/", "[a", "[z-a]", "{a", "a}", "a\\", &deep].into_iter().chain(regexes) {
        assert!(Pattern::parse(source).unwrap_err().contains(source));
    }
}

#[test]
fn a_directory_is_entered_only_if_something_below_could_be_included() {
    for (source, entered, pruned) in [
        ("orders/*/*.csv", "orders orders/eu", "order orders2 orders/eu/old orders/eu/a.csv"),
        ("*.csv", "a a/b", ""),
        ("{a,b}/**/x", "a b/c/d", "c"),
        (r"regex:in/\d{4}/[^/]+", "in in/2024", "out in/202 in/20245 in/2024/x"),
    ] {
        assert_enters(&including(source), NOW, entered, pruned);
    }
}

#[test]
fn an_exclusion_prunes_only_what_it_covers() {
    for (source, entered, pruned) in [
        ("old", "older", "old a/old"),
        ("old/", "older", "old a/old"),
        ("old/**", "a/old", "old"),
        ("old/*", "a/old", "old"),
        ("old/*.csv", "old old/a", ""),
        ("regex:^(a|b)/.*$", "c", "a b"),
        (r"regex:old/\d*", "old old/a", "old/1"),
    ] {
        assert_enters(&Filter { exclude: patterns(&[source]), ..Filter::default() }, NOW, entered, pruned);
    }
    let both = Filter { include: patterns(&["*.csv", "*.tsv"]), exclude: patterns(&["x*"]), ..Filter::default() };
    assert_takes(&both, "a.csv a.tsv", "x.csv a.txt");
}

#[test]
fn hidden_names_are_left_unless_asked_for() {
    let (files, directories) = (".a x/.a a.filepart a.part x/a._COPYING_", ".git x/_temporary _tmp");
    assert_takes(&Filter::default(), "a _a a.parts part", files);
    assert_enters(&Filter::default(), NOW, "a _tmp2", directories);
    let all = Filter { takes_hidden: true, ..Filter::default() };
    assert_takes(&all, files, "");
    assert_enters(&all, NOW, directories, "");
}

#[test]
fn size_limits_are_inclusive_from_any_thread() {
    let filter = Filter { min_size: Some(2), max_size: Some(3), ..including("*.csv") };
    let check = || assert_eq!([1, 2, 3, 4].map(|size| filter.takes(b"a.csv", size)), [false, true, true, false]);
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(check)));
}

#[test]
fn a_partition_is_pruned_once_its_whole_period_is_before_the_cut_off() {
    for (format, entered, pruned) in [
        ("yyyyMMdd", "20240301 20990101 20230230 2023010 20230101x 202301011 x", "20240229 a/b/20230101"),
        ("'dt='yyyy-MM-dd", "dt=2024-03-01 2020-01-01", "t/dt=2024-02-29"),
        ("yyyy/MM/dd", "2024 2024/03 2024/03/01 2024/13 2024/x/01 01 2025/01", "2023 a/2024/02 2024/02/29"),
        ("yyyy/MM/dd", "shop/1234 shop/1234/2024 2024/03/01/2015", "shop/1234/2023 shop/2050/2023"),
        ("yyyy/MM/dd/HH", "2024/03/01 2024/03/01/10 2024/03/01/24", "2024/03/01/09"),
        ("'y='yyyy'/m='MM", "y=2024 y=2024/m=03", "y=2023 y=2024/m=02"),
        ("dd/MM/yyyy", "01 01/01 01/03/2024", "01/01/2024"),
        ("yy/MM", "24 24/03", "23 24/02"),
        ("uuuu/DDD", "2024/061", "2024/060"),
    ] {
        assert_enters(&dated(format, 24, "UTC"), NOW, entered, pruned);
    }
    assert_enters(&dated("yyyy", u64::MAX / 3600, "UTC"), NOW, "1980", "");
}

#[test]
fn periods_follow_the_clocks_of_the_zone() {
    assert_enters(&dated("yyyyMMdd", 0, "America/Los_Angeles"), "2024-03-02T07:59:00Z", "20240301", "20240229");
    let hours = dated("yyyyMMddHH", 0, "Europe/Paris");
    assert_enters(&hours, "2024-10-27T01:30:00Z", "2024102702", "2024102701");
    assert_enters(&hours, "2024-10-27T02:00:00Z", "2024102703", "2024102702");
}

#[test]
fn a_format_that_names_no_period_is_refused() {
    for format in ["", "MMdd", "yyyy-dd", "yyyy-mm-dd", "yyyyMMddhh", "yyyy-ww", "yyyy//MM", "yyyy/", "dt=yyyy", "'x"] {
        assert!(DatePartitions::parse(format, Duration::ZERO, jiff::tz::TimeZone::UTC).is_err(), "{format}");
    }
}
