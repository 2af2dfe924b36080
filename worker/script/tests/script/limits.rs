use std::time::{Duration, Instant};

use weirline_record::{Arena, MAX_DEPTH, json};
use weirline_script::{Limits, Script};

use crate::{LIMITS, run, run_all};

/// Each body must fail its own message, and no other.
#[track_caller]
fn check_fails_alone(limits: Limits, expected: &str, bodies: &[&str]) {
    for body in bodies {
        let script = Script::compile(&format!("if record.bad then {body} end return record"), limits).unwrap();
        let started = Instant::now();
        let outcomes = run_all(&script, &[r#"{"bad":true}"#, r#"{"n":1}"#]);
        assert!(outcomes[0].contains(expected), "{body}: {:.200}", outcomes[0]);
        assert_eq!(outcomes[1], r#"{"n":1}"#, "{body}");
        assert!(started.elapsed() < Duration::from_secs(10), "{body}");
    }
}

#[test]
fn a_script_that_never_ends_is_stopped() {
    let limits = Limits { time: Duration::from_millis(30), ..LIMITS };
    check_fails_alone(
        limits,
        "the script ran for longer than 30ms",
        &[
            "while true do end",
            "while true do pcall(function() while true do end end) end",
            "pcall(function() while true do end end)",
            "local function spin() while true do xpcall(spin, spin) end end spin()",
            "string.rep('a', 100):match(string.rep('a*', 20) .. 'b')",
            "string.rep('a', 1e6):gsub('a-b', '')",
            "local a, b = string.rep('a', 1e6) .. 'a', string.rep('a', 1e6) .. 'b'
         local list = table.create(1e5, a); for i = 1, 1e5, 2 do list[i] = b end; table.sort(list)",
            "error(setmetatable({}, {__tostring = function() while true do end end}))",
        ],
    );
    check_fails_alone(
        LIMITS,
        "the pattern is too long",
        &[
            "string.rep('a', 4e6):find(string.rep('a', 2e6) .. 'b', 1, true)",
            "string.rep('a', 4e6):split(string.rep('a', 2e6) .. 'b')",
        ],
    );
}

#[test]
fn time_in_which_the_thread_does_not_run_is_not_counted() {
    let limits = Limits { time: Duration::from_millis(20), ..LIMITS };
    let script = Script::compile("for _ = 1, 3 do local _ = attributes.slow end return record", limits).unwrap();
    let (mut arena, mut out) = (Arena::default(), Vec::new());
    let record = json::parse_text(&mut arena, "{}").unwrap();
    let stall = |_: &Arena, _: &[u8]| {
        std::thread::sleep(Duration::from_millis(30));
        None
    };
    assert_eq!(script.runner().run(&mut arena, record, &stall, &mut out), Ok(()));
}

#[test]
fn a_script_that_eats_memory_is_stopped() {
    check_fails_alone(
        LIMITS,
        "the script needs more than 16777216 bytes of memory",
        &[
            "local text = 'x'; while true do text ..= text end",
            "kept = {}; while true do table.insert(kept, {}) end",
            "local _ = string.rep('x', 1e9)",
            "for i = 1, 1e9 do record['k' .. i] = i end",
            "while true do copy(record) end",
            "local t = {}; for _ = 1, 60 do t = {t, t} end; record.t = t",
            "record.text = string.rep('x', 1e6); return table.create(1e4, record)",
        ],
    );
}

#[test]
fn writes_are_bounded_even_without_a_limit() {
    let limits = Limits { time: Duration::MAX, memory_bytes: usize::MAX };
    let script = Script::compile("for i = 1, 1.2e6 do record['k' .. i] = 'v' end return nil", limits).unwrap();
    assert!(run_all(&script, &["{}"])[0].starts_with("the script needs more"));
}

#[test]
fn garbage_does_not_add_up() {
    let source = "kept = string.rep('x', 1.5e6) .. #record; return record";
    let script = Script::compile(source, Limits { memory_bytes: 4 << 20, ..LIMITS }).unwrap();
    assert_eq!(run_all(&script, &["{}"; 50]), ["{}"; 50]);
}

#[test]
fn endless_recursion_is_stopped() {
    check_fails_alone(
        LIMITS,
        "stack overflow",
        &[
            "local function f() return 1 + f() end f()",
            "local function f() return (('x'):gsub('.', f)) end f()",
            "local t = setmetatable({}, {__index = function(t, k) return t[k] end}); local _ = t.x",
            "local function f() table.sort({1, 2}, f) end f()",
            "local t = {}; t.t = t; copy(t)",
        ],
    );
}

#[test]
fn a_cyclic_or_too_deep_result_is_refused() {
    check_fails_alone(
        LIMITS,
        "contains itself, or nests deeper than 512 levels",
        &[
            "record.me = record",
            "local t = {}; t[1] = t; record.t = t",
            "local t = {}; t.a, t.b = t, t; return t",
            "local t = {}; for _ = 1, 1e5 do t = {t} end; record.t = t",
        ],
    );
    for (open, close) in [(r#"{"a":"#, "}"), ("[", "]")] {
        let deepest = format!(r#"{{"a":{}1{}}}"#, open.repeat(MAX_DEPTH - 1), close.repeat(MAX_DEPTH - 1));
        assert_eq!(run("return {a = record.a}", &deepest), deepest);
        assert!(run("return {a = record}", &deepest).contains("nests deeper"));
    }
}

#[test]
fn a_failed_message_adds_nothing_to_the_arena() {
    let script = Script::compile("record.a = {string.rep('x', 1e6)}; record.b = print; return record", LIMITS).unwrap();
    let (mut arena, mut out) = (Arena::default(), Vec::new());
    let record = json::parse_text(&mut arena, "{}").unwrap();
    let before = arena.footprint();
    assert!(script.runner().run(&mut arena, record, &|_, _| None, &mut out).is_err());
    assert_eq!((arena.footprint(), out.len()), (before, 0));
}
