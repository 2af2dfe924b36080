use weirline_script::{Error, Script};

use crate::{LIMITS, check, check_values, run_all};

#[test]
fn errors_name_their_line() {
    assert!(matches!(
        Script::compile("local a = 1\n\nif a = 2 then end", LIMITS),
        Err(Error::Syntax { line: Some(3), .. })
    ));
    check(
        "{}",
        &[
            ("\nerror('no payer')", "the script failed at line 2: no payer"),
            ("\n\nreturn record.a.b", "the script failed at line 3: attempt to index nil with 'b'"),
            ("\nattributes.a = 'x'", "the script failed at line 2: attributes are read-only"),
        ],
    );
}

#[test]
fn text_that_nests_deeply_is_refused() {
    for piece in ["(", "{", "1+", "-", "f(", "function() return ", "'a'..", "`{"] {
        assert!(
            Script::compile(&format!("return {}1", format!("{piece} ").repeat(50_000)), LIMITS).is_err(),
            "{piece}"
        );
    }
}

#[test]
fn the_world_outside_is_out_of_reach() {
    let names = "io require loadstring getfenv setfenv debug coroutine collectgarbage gcinfo newproxy _G os.getenv os.execute math.randomseed";
    for name in names.split(' ') {
        check_values("{}", &[(&format!("{name} == nil"), "true")]);
        // A name that the script assigns is looked up in another way.
        let assigning =
            format!("local absent = {name} == nil; pcall(function() {name} = 1 end); return {{absent = absent}}");
        check("{}", &[(&assigning, r#"{"absent":true}"#)]);
    }
    check_values("{}", &[("os.date('%Y-%m-%d %H', 86400)", r#""1970-01-02 00""#), ("select('#', print('x'))", "0")]);
}

#[test]
fn nothing_is_left_for_the_next_message() {
    let source = "
        count = (count or 0) + 1
        local calls = 0
        function call() calls += 1; return calls end
        local _, caught = pcall(function() record[1] = 1 end)
        local shared = {string, table, math, os, utf8, bit32, getmetatable(''), getmetatable('').__index,
            getmetatable(record), getmetatable(attributes), getmetatable(null), getmetatable(exact(1)), getmetatable(caught)}
        for _, subject in shared do
            assert(not pcall(rawset, subject, 'mark', true) and not pcall(setmetatable, subject, {}))
        end
        local seen = tostring(record.mark)
        record.mark, tostring = true, nil
        assert(not record.fails)
        return {count = count, calls = call(), seen = seen}";
    let script = Script::compile(source, LIMITS).unwrap();
    let outcomes = run_all(&script, &["{}", r#"{"fails":true}"#, "{}"]);
    assert_eq!([&outcomes[0], &outcomes[2]], [r#"{"calls":1,"count":1,"seen":"nil"}"#; 2]);
    assert_eq!(run_all(&script, &["{}"]), outcomes[..1]);
}

#[test]
fn threads_share_a_script() {
    let script = Script::compile("record.n += 1; return record", LIMITS).unwrap();
    std::thread::scope(|scope| {
        for number in 0..4 {
            let (script, record) = (&script, format!(r#"{{"n":{number}}}"#));
            scope.spawn(move || {
                assert_eq!(run_all(script, &[&*record; 500]), vec![format!(r#"{{"n":{}}}"#, number + 1); 500])
            });
        }
    });
}
