//! How messages move through a graph.

use weirline_tests::Flow;

const READ: &str = "name: read, readStdin: {reader: {json: {}}}";
const EXPAND: &str = r#"name: expand, joltTransformRecord: {spec: '[{"operation":"shift","spec":{"items":""}}]'}"#;

#[test]
fn order_holds_where_branches_rejoin() {
    let flow = Flow::of(&[
        READ,
        EXPAND,
        "name: by-n, partitionRecord: {attributes: {n: /n}}",
        "name: route, routeOnAttribute: {routes: {even: '${n:mod(2):equals(0)}', third: '${n:mod(3):equals(0)}'}}",
        r#"name: mark, from: [route.third], joltTransformRecord: {spec: '[{"operation":"default","spec":{"third":true}}]'}"#,
        "name: confirm, from: [route.unmatched], discard: {}",
        "name: print, from: [mark, route.even, confirm], writeStdout: {}",
    ]);
    let item = |n: u32| format!("{{\"n\":{n}}}");
    let input: String = (0..20_000).map(|n| format!("{{\"items\":[{},{}]}}\n", item(2 * n), item(2 * n + 1))).collect();
    let expected = (0..40_000).flat_map(|n| {
        let marked = (n % 3 == 0).then(|| format!("{{\"n\":{n},\"third\":true}}"));
        (n % 2 == 0 || n % 3 != 0).then(|| item(n)).into_iter().chain(marked)
    });
    assert!(flow.run_once(input).lines(0) == expected.collect::<Vec<_>>());
}

#[test]
fn a_failure_that_is_read_has_its_original_bytes_and_its_reason() {
    let flow = Flow::of(&[
        "name: read, readStdin: {}",
        EXPAND,
        "name: why, from: [expand.failure], dropOutputs: [unmatched], \
            routeOnAttribute: {routes: {empty: \"${failure.reason:contains('made null')}\"}}",
        "name: print, from: [expand, why.empty], writeStdout: {}",
    ]);
    let run = flow.run_once("{ \"other\" : 1 } \nnot json\n{\"items\":{\"a\":1}}\n");
    assert_eq!(run.lines(0), ["{ \"other\" : 1 } ", "{\"a\":1}"]);
}

#[test]
fn an_expression_that_cannot_be_evaluated_fails_its_message_alone() {
    let flow = Flow::of(&[
        READ,
        "name: by-n, partitionRecord: {attributes: {n: /n}}",
        "name: route, routeOnAttribute: {routes: {small: '${literal(6):divide(${n}):gt(1)}'}}",
        "name: print, from: [route.small, route.unmatched], writeStdout: {}",
    ]);
    assert_eq!(flow.run_once("{\"n\":1}\n{\"n\":0}\n{\"n\":6}\n").lines(3), ["{\"n\":1}", "{\"n\":6}"]);
    assert_eq!(flow.dead_letters()[0]["reason"], "the route `small`: division by zero");
}

#[test]
fn generate_evaluates_its_expressions_for_each_message() {
    let generate = "name: make, generate: {count: 3, attributes: {n: '${nextInt()}'}, text: 'item ${n} of ${n}'}";
    let flow = Flow::of(&[generate, "name: print, writeStdout: {}"]);
    assert_eq!(flow.run_once("").lines(0), ["item 0 of 0", "item 1 of 1", "item 2 of 2"]);
}

#[test]
fn a_retry_limit_ends_an_outage_in_dead_letters() {
    for sink in ["publishKafka: {topic: t}", "putHBaseRecord: {table: t, columnFamily: d, rowKey: /id}"] {
        let flow = Flow::of(&[READ, &format!("name: send, retry: {{maxDuration: 300ms}}, {sink}")]);
        flow.run_once("{\"id\":1,\"a\":1}\n{\"id\":1,\"a\":2}\n").lines(3);
        let letters = flow.dead_letters();
        assert_eq!(letters.len(), 2);
        assert!(letters[0]["reason"].as_str().unwrap().starts_with("gave up at try"), "{letters:?}");
    }
}
