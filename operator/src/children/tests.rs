use serde_json::{Value, json};

use super::*;
use crate::flow::Flow;

fn check(edit: impl FnOnce(&mut Value)) -> Result<Flow, String> {
    let mut object: Value = serde_saphyr::from_str(include_str!("../../../examples/reconciliation.yaml")).unwrap();
    edit(&mut object["spec"]);
    Flow::check(&serde_json::from_value(object).unwrap())
}

fn workers(edit: impl FnOnce(&mut Value)) -> Value {
    let settings = Settings { worker_image: "weirline:1".into(), worker_image_pull_policy: "Never".into() };
    serde_json::to_value(stateful_set(&check(edit).unwrap(), &settings)).unwrap()["spec"].take()
}

#[test]
fn pods_restart_for_an_edit_of_the_flow_but_not_for_scaling() {
    let (before, scaled) = (workers(|_| {}), workers(|spec| spec["autoscaling"]["minReplicas"] = 3.into()));
    assert_eq!((&before["replicas"], &scaled["replicas"]), (&json!(1), &json!(3)));
    assert_eq!(before["template"], scaled["template"]);
    assert_ne!(before["template"], workers(|spec| spec["parameters"]["kafka"] = "other:9092".into())["template"]);
}

#[test]
fn the_memory_budget_follows_the_limit() {
    assert_eq!(workers(|_| {})["template"]["spec"]["containers"][0]["args"][3], "--memory=256Mi");
}

#[test]
fn only_a_flow_that_listens_has_a_service_for_it() {
    let service = listener_service(&check(|_| {}).unwrap()).unwrap();
    assert_eq!(service.spec.unwrap().ports.unwrap()[0].port, 5140);
    let consumer = check(|spec| _ = spec["steps"].as_array_mut().unwrap().drain(..2)).unwrap();
    assert_eq!(listener_service(&consumer), None);
}

#[test]
fn what_cannot_run_in_a_pod_is_refused() {
    let stdin = check(|spec| spec["steps"][0] = json!({"name": "listen", "readStdin": {}}));
    assert!(stdin.is_err_and(|problem| problem.contains("standard input")));
    let clash = check(|spec| spec["steps"][0]["listenTcp"]["port"] = 9600.into());
    assert!(clash.is_err_and(|problem| problem.contains("port 9600")));
    let unmounted = check(|spec| spec["steps"][1] = json!({"name": "keep", "putFile": {"directory": "/archive"}}));
    assert!(unmounted.is_err_and(|problem| problem.contains("none of `workers.volumes`")));
}
