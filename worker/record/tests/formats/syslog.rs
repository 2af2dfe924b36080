use serde_json::{Value as Json, json};
use weirline_record::syslog::{Parser, Zone, find_parameter};
use weirline_record::{Arena, Receipt};

const NEW_YEAR: &str = "2027-01-01T00:00:05Z";

fn parse_at(line: &[u8], received: &str, zone: &str) -> Result<Json, String> {
    let (mut arena, zone) = (Arena::default(), Zone::named(zone).unwrap());
    let receipt = Receipt {
        millis: received.parse::<jiff::Timestamp>().unwrap().as_millisecond(),
        sender: arena.text("peer"),
        header: None,
    };
    let span = arena.store(line);
    let record =
        Parser::new(&zone, &mut arena).parse(&mut arena, span, line, || receipt).map_err(|error| error.to_string())?;
    Ok(serde_json::from_str(&weirline_record::json::to_string(&arena, record)).unwrap())
}

fn parse(line: &str) -> Json {
    parse_at(line.as_bytes(), NEW_YEAR, "UTC").unwrap()
}

#[test]
fn what_devices_send_gives_its_time_host_tag_and_message() {
    let cases = [
        ("<38>Operator signed in", json!([NEW_YEAR, "peer", null, "Operator signed in"])),
        ("<13>Jan  1 00:00:01 web app[7]: hi\r\n", json!(["2027-01-01T00:00:01Z", "web", "app", "hi"])),
        ("<13>Jan 1 00:00:01 haproxy[7]: up", json!(["2027-01-01T00:00:01Z", "peer", "haproxy", "up"])),
        ("<13>Jan 1 00:00:01 CRON: ran", json!(["2027-01-01T00:00:01Z", "peer", "CRON", "ran"])),
        ("<13>2026-05-06T07:08:09.5+02:00 web app: hi", json!(["2026-05-06T05:08:09.500Z", "web", "app", "hi"])),
        ("<13>2026-05-06 07:08:09 fe80::1 app: hi", json!(["2026-05-06T07:08:09Z", "fe80::1", "app", "hi"])),
        (
            "<189>52: r1: *Dec  1 18:46:11.123 UTC: %SYS-5-X: set",
            json!(["2026-12-01T18:46:11.123Z", "r1", "%SYS-5-X", "set"]),
        ),
        (
            "<166>Mar 29 2024 09:54:18 asa : %ASA-6-1: Built",
            json!(["2024-03-29T09:54:18Z", "asa", "%ASA-6-1", "Built"]),
        ),
        ("<165>Aug 24 05:34:00 CST 1987 box p[10]: go", json!(["1987-08-24T05:34:00Z", "box", "p", "go"])),
        ("<13>Jan 1 00:00:01 fw CEF:0|a|b", json!(["2027-01-01T00:00:01Z", "fw", null, "CEF:0|a|b"])),
        (
            "<189>date=2026-01-02 time=03:04:05 a=b",
            json!([NEW_YEAR, "peer", null, "date=2026-01-02 time=03:04:05 a=b"]),
        ),
        ("<13>1 of 3 disks failed", json!([NEW_YEAR, "peer", null, "1 of 3 disks failed"])),
        ("<13>1 - - a - - [broken m", json!([null, null, "a", "[broken m"])),
        ("<13>1 2026-05-06T07:08:09.123456789Z h a - - - m", json!(["2026-05-06T07:08:09.123456789Z", "h", "a", "m"])),
    ];
    for (line, expected) in cases {
        let record = parse(line);
        assert_eq!(
            json!(["timestamp", "hostname", "appName", "message"].map(|field| &record[field])),
            expected,
            "{line}"
        );
    }
}

#[test]
fn a_date_without_a_year_is_the_nearest_one_in_the_readers_zone() {
    let time = |line: &str, received, zone| parse_at(line.as_bytes(), received, zone).unwrap()["timestamp"].clone();
    assert_eq!(time("<13>Dec 31 23:59:59 h m", NEW_YEAR, "UTC"), "2026-12-31T23:59:59Z");
    assert_eq!(time("<13>Jan  1 00:00:01 h m", "2026-12-31T23:59:58Z", "UTC"), "2027-01-01T00:00:01Z");
    assert_eq!(time("<13>Jul  1 12:00:00 h m", "2027-07-01T10:00:00Z", "Europe/Berlin"), "2027-07-01T10:00:00Z");
}

#[test]
fn structured_data_keeps_unknown_escapes_and_repeated_names() {
    let record = parse(r#"<13>1 - h a - - [x@1 p="a\]b" q="c\/d"][o ip="1" n="" ip="2"] m"#);
    assert_eq!(record["structuredData"], json!({"x@1": {"p": "a]b", "q": "c\\/d"}, "o": {"ip": ["1", "2"], "n": ""}}));
    assert_eq!(record["message"], "m");
    assert_eq!(find_parameter(br#"[a.b c="1"][x c="\""]"#, b"x.c").unwrap(), &b"\""[..]);
}

#[test]
fn a_line_that_is_not_syslog_is_refused() {
    for line in [&b"hello \xFF"[..], b"", b"<192>x", b"<1", b"<+1>x"] {
        assert!(parse_at(line, NEW_YEAR, "UTC").is_err(), "{line:?}");
    }
}

#[test]
fn no_mutation_of_a_line_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    let lines = [
        r#"<13>1 2026-05-06T07:08:09Z h a 1 - [x p="a\]b"][y] m"#,
        "<189>52: r1: *Dec  1 2026 18:46:11.1 UTC: a[1]: m",
    ];
    let parsed = (0..30_000).filter(|_| {
        let mut line = random.choice(lines).unwrap().as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..line.len());
            line[at] = *random.choice(b" :[]\"\\=-<>019*.\n\xff").unwrap();
        }
        line.truncate(random.usize(..line.len() * 3));
        parse_at(&line, NEW_YEAR, "UTC").is_ok()
    });
    assert!(parsed.count() > 10_000);
}
