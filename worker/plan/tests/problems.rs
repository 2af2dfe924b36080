use std::collections::BTreeMap;

use weirline_plan::actions::{Action, Sink};
use weirline_plan::{FlowFile, Plan, Port};

const FLOW: &str = include_str!("../../../examples/reconciliation.yaml");

fn compile(text: &str, parameters: &[(&str, &str)]) -> Result<Plan, Vec<(u64, String)>> {
    let parameters: BTreeMap<_, _> =
        parameters.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    let compiled = FlowFile::parse(text).map_err(|problem| vec![problem]).and_then(|file| file.compile(&parameters));
    compiled.map_err(|problems| problems.into_iter().map(|problem| (problem.line, problem.message)).collect())
}

fn line_of(text: &str, part: &str) -> u64 {
    text[..text.find(part).unwrap()].matches('\n').count() as u64 + 1
}

/// What to replace in the flow, with what, and the end of the one message that this must give on that line.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("listenTcp:", "listenTCP:", "unknown field `listenTCP` (did you mean `listenTcp`?)"),
    ("groupId:", "groupid:", "unknown field `groupid` (did you mean `groupId`?)"),
    ("limits: {", "limit: {", "unknown field `limit` (did you mean `limits`?)"),
    ("port: 5140", "port: 70000", "spec.steps[0].listenTcp.port: must be at most 65535"),
    ("topics: [payments]", "topics: payments", "expected a list, found text; put it in square brackets"),
    ("reader: {json: {}}", "reader: {json: }", "has no settings; write `json: {}`"),
    ("size: 10Gi", "size: 10GB", "`10GB` is not a size such as `512Ki`, `4Mi` or `10Gi`"),
    ("Time: 30s", "Time: soon", "`soon` is not a duration such as `20ms`, `5s` or `3d`"),
    ("#{zookeeper}", "#{zookeper}", "unknown parameter `zookeper` (did you mean `zookeeper`?)"),
    ("[route.final]", "[rout.final]", "unknown step `rout` (did you mean `route`?)"),
    ("[route.final]", "[route.finl]", "`route` has no output `finl` (did you mean `final`?)"),
    ("[route.final]", "[route]", "`route` has no main output; choose among `route.final`, `route.unmatched`"),
    ("[route.final]", "[route.final, store]", "the steps form a cycle: reshape -> store -> reshape"),
    ("[unmatched]", "[unmached]", "there is no output `unmached` (did you mean `unmatched`?)"),
    ("writer: {avro: {schema: payment", "writer: {avro: {schema: paymnt", "(did you mean `payment`?)"),
    ("status:in(", "status:inn(", "unknown function `inn` (did you mean `in`?) at character 10"),
    ("${status:in('SETTLED', 'REVERSED')}", "${status} == 'SETTLED'", "such as `${status:equals('OK')}`"),
    ("rowKey: /id", "rowKey: id", "expected a path, such as `/id`, at character 1"),
    ("name: store", "name: listen", "the name `listen` is used twice"),
    ("name: listen", "name: ../listen", "a name has 1 to 63 letters, digits, `-` and `_`"),
    ("kind: DataFlow", "kind: Dataflow", "must be `DataFlow`"),
];

#[test]
fn each_mistake_gives_one_problem_on_its_line() {
    for (right, wrong, expected) in MISTAKES {
        let problems = compile(&FLOW.replacen(right, wrong, 1), &[]).unwrap_err();
        assert!(matches!(&problems[..], [(_, message)] if message.ends_with(expected)), "{wrong}: {problems:?}");
        assert_eq!(problems[0].0, line_of(FLOW, right), "{wrong}");
    }
}

#[test]
fn problems_of_different_kinds_are_reported_together() {
    let flow = FLOW.replace("groupId:", "group:").replace("rowKey: /id", "rowKey: id").replace(".final]", ".x]");
    let lines: Vec<u64> = compile(&flow, &[]).unwrap_err().into_iter().map(|(line, _)| line).collect();
    assert_eq!(lines, ["groupId:", ".final]", "rowKey:"].map(|part| line_of(FLOW, part)));
}

#[test]
fn an_output_that_nothing_reads_is_refused() {
    let problems = compile(&FLOW.replace("dropOutputs: [unmatched]", ""), &[]).unwrap_err();
    assert_eq!(problems[0].0, line_of(FLOW, "- name: route"));
    assert!(problems[0].1.contains("nothing reads the output `unmatched`"), "{problems:?}");
}

#[test]
fn broken_yaml_has_a_line() {
    for wrong in ["topic: payments\n        topic: other", "topic: payments\n       key: x"] {
        let problems = compile(&FLOW.replace("topic: payments", wrong), &[]).unwrap_err();
        assert_eq!(problems[0].0, line_of(FLOW, "topic: payments") + 1, "{problems:?}");
    }
}

#[test]
fn parameters_are_overridden_as_text() {
    let flow = FLOW.replace("columnFamily: d", "columnFamily: '##{a}###{family}'");
    let plan = compile(&flow, &[("zookeeper", "zk:1"), ("family", "\"}")]).unwrap();
    let Action::Sink(Sink::PutHBaseRecord(put)) = &plan.steps[6].action else { panic!("the last step stores") };
    assert_eq!((&*put.service.zookeeper[0], &*put.column_family), ("zk:1", "#{a}#\"}"));

    let problems = compile(FLOW, &[("kafak", "x")]).unwrap_err();
    assert!(problems[0].1.ends_with("(did you mean `kafka`?)"), "{problems:?}");
}

#[test]
fn a_file_may_come_from_windows_and_hold_other_resources() {
    let text = format!("\u{feff}---\nkind: Namespace\n---\n{FLOW}\n---\n").replace('\n', "\r\n");
    let plan = compile(&text, &[]).unwrap();
    assert_eq!(plan.steps[1].inputs, [Port { step: 0, output: 1 }]);
}
