use weirline_tests::{Flow, http};

const READ: &str = "name: read, readStdin: {}";
const PRINT: &str = "name: print, writeStdout: {}";

#[test]
fn a_64_bit_id_and_a_decimal_survive_every_transform() {
    let record = r#"{"id":9007199254740993,"amount":1.10}"#;
    let flow = Flow::of(&[
        READ,
        "name: a, updateRecord: {updates: [{path: /id, value: '${field.value}'}, {path: /amount, from: /amount}]}",
        r#"name: b, joltTransformRecord: {spec: '[{"operation":"modify-overwrite-beta","spec":{"id":"=toLong"}}]'}"#,
        "name: c, scriptedTransformRecord: {script: 'record.id = record.id + 0 return record'}",
        "name: d, dropOutputs: [unmatched], queryRecord: {queries: {all: 'SELECT id + 0 AS id, amount FROM FLOWFILE'}}",
        "name: e, from: [d.all], mergeContent: {header: '[', demarcator: ',', footer: ']'}",
        "name: f, splitJson: {path: $}",
        "name: g, convertRecord: {writer: {avro: {schema: r}}}",
        "name: h, convertRecord: {reader: {avro: {schema: r}}, writer: {csv: {}}}",
        "name: i, convertRecord: {reader: {csv: {schema: r}}}",
        PRINT,
    ]);
    let schema = r#"{"type":"record","name":"r","fields":[{"name":"id","type":"long"},
        {"name":"amount","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}}]}"#;
    assert_eq!(flow.with_schema("r", schema).run_once(record).lines(0), [record]);
}

#[test]
fn a_query_fails_one_record_and_sends_the_unselected_to_unmatched() {
    let flow = Flow::of(&[
        "name: read, readStdin: {reader: {csv: {}}}",
        "name: q, queryRecord: {queries: {a: 'SELECT n FROM FLOWFILE WHERE n > 5', b: 'SELECT 10 / N AS m FROM flowfile WHERE n < 7 AND n <> 1'}}",
        "name: tag, from: [q.a, q.b, q.unmatched], replaceText: {prepend: '${QueryRecord.Route} '}",
        PRINT,
    ]);
    assert_eq!(
        flow.run_once("n\n6\n0\n1\nx\n9").lines(3),
        [r#"a {"n":"6"}"#, r#"b {"m":1}"#, r#"unmatched {"n":"1"}"#, r#"a {"n":"9"}"#]
    );
    let reasons = flow.dead_letter_reasons();
    assert!(reasons[0].contains("division by zero") && reasons[1].contains("the query `a`"), "{reasons:?}");
}

#[test]
fn an_aggregate_covers_one_request_or_merged_message_and_is_refused_on_a_stream() {
    let sum = "name: q, dropOutputs: [unmatched], queryRecord: {queries: {sum: 'SELECT SUM(n) AS n FROM FLOWFILE'}}";
    let print = "name: print, from: [q.sum], writeStdout: {}";
    let refused = Flow::of(&[READ, sum, print]).execute(&["check", "flow.yaml"]);
    assert!(refused.lines(1).is_empty() && refused.stderr.contains("spans records, but `read` is a stream"));

    let merged = Flow::of(&[READ, "name: merge, mergeContent: {maxMessages: 2, maxAge: 1h}", sum, print]);
    assert_eq!(merged.run_once("{\"n\":1.10}\n{\"n\":2.20}\n{\"n\":4}").lines(0), [r#"{"n":3.30}"#, r#"{"n":4}"#]);

    let requests = Flow::of(&["name: in, listenHttp: {port: 5140, reader: {csv: {}}}", sum, print]);
    let worker = requests.start();
    for body in ["n\n1\n2", "n\n10\n20\n30"] {
        http(requests.port, "POST /", &[], body.as_bytes()).unwrap();
    }
    worker.wait_for("both sums", |metrics| metrics.succeeded("print") == 2);
    assert_eq!(worker.stop(), "{\"n\":3}\n{\"n\":60}\n");
}

#[test]
fn validation_is_strict_unless_told_otherwise() {
    let schema = r#"{"type":"record","name":"r","fields":[{"name":"n","type":"int"}]}"#;
    let input = [r#"{"n":1}"#, r#"{"n":"1"}"#, r#"{"n":1,"more":2}"#, r#"{"n":1.5}"#, "{}"];
    for (settings, valid) in [("", [0, 2]), (", strictTypes: false, allowExtraFields: false", [0, 1])] {
        let validate = format!("name: v, dropOutputs: [invalid], validateRecord: {{schema: r{settings}}}");
        let flow = Flow::of(&[READ, &validate, PRINT]).with_schema("r", schema);
        assert_eq!(flow.run_once(input.join("\n")).lines(0), valid.map(|place| input[place]));
    }
}

#[test]
fn a_parameter_within_an_expression_is_text() {
    let text = "${#{p}:toUpper()} ${line.number:append(#{p})} ${line.number:append('<#{p}>')} #{p}";
    let flow = Flow::of(&[READ, &format!("name: r, replaceText: {{replacement: \"{text}\"}}"), PRINT]);
    assert_eq!(flow.with("--param=p=it's").run_once("x").lines(0), ["IT'S 1it's 1<it's> it's"]);
}

#[test]
fn a_whole_that_fails_is_replayed_as_a_whole_with_the_attributes_that_it_had() {
    let steps = |sum: &str| {
        let query = format!(
            "name: q, dropOutputs: [unmatched], queryRecord: {{queries: {{sum: 'SELECT {sum} AS n FROM FLOWFILE'}}}}"
        );
        let make = r#"name: make, generate: {text: '[{"n":1},{"n":0},{"n":2}]'}"#;
        Flow::text_of(&[make, &query, "name: print, from: [q.sum], writeStdout: {}"])
    };
    let flow = Flow::new(&steps("SUM(10 / n)"));
    assert!(flow.run_once("").lines(3).is_empty());
    flow.rewrite(&steps("COUNT(*)"));
    flow.replay_dead_letters();
    assert_eq!(flow.run_once("").lines(0), [r#"{"n":3}"#; 2]);
}

#[test]
fn a_replay_does_not_update_an_attribute_twice() {
    let steps = [READ, "name: a, updateAttribute: {attributes: {filename: '${filename}.gz'}}"];
    let flow = Flow::of(&[&steps[..], &["name: parse, convertRecord: {}", PRINT]].concat());
    flow.run_once("x").lines(3);
    assert_eq!(flow.dead_letters()[0]["attributes"]["filename"], ".gz");
    flow.rewrite(&Flow::text_of(&[&steps[..], &["name: show, replaceText: {append: '${filename}'}", PRINT]].concat()));
    flow.replay_dead_letters();
    assert_eq!(flow.run_once("").lines(0), ["x.gz"]);
}
