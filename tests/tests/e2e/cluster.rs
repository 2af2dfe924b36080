//! The main job in real pods, with Kafka and HBase outside the cluster.

use weirline_tests::payments::{self, MALFORMED};
use weirline_tests::{Authority, Cluster, Flow, HBase, Kafka, require, require_servers, send, wait_for};

const POD: &str = "reconciliation-worker-0";
const WAIT_UNTIL_READY: &str = "wait dataflow/reconciliation --for=condition=Ready --timeout=180s";

#[test]
fn an_applied_flow_delivers_and_outlives_its_pod_and_a_bad_edit() {
    require_servers!();
    require!(Cluster::is_configured(), "it needs root and cgroup v1, or a cluster; see docs/testing.md");
    let mut kafka = Kafka::start_on(&Cluster::host("kafka.test"), 9092, &["num.partitions=8"]);
    let hbase = HBase::start_on(&Cluster::host("hbase.test"), 2181, &[]);
    hbase.create_table("payments");
    let flow = Flow::example_text("reconciliation");
    let flow = flow.replace("kafka.test:9092", &kafka.address).replace("hbase.test:2181", &hbase.zookeeper);
    let payments = payments::generate(1_000_000);
    let (first, second) = payments.lines.split_at(600_000);

    let mut cluster = Cluster::install();
    cluster.apply(&flow).unwrap();
    cluster.kubectl(WAIT_UNTIL_READY);
    let service = cluster.reach_service("reconciliation", 5140);
    let metric = |name: &str, labels: &[&str]| cluster.metrics(POD).get(name, labels) as usize;
    send(service, first.concat());
    let stored = first.iter().filter(|line| !line.contains("PENDING")).count() - 1;
    wait_for("the first part to be stored", || metric("messages_out_total", &["store", "success"]) == stored);

    kafka.kill();
    send(service, second.concat());
    wait_for("the second part to be queued", || metric("queue_messages", &[]) == second.len());
    cluster.kubectl(&format!("delete pod {POD}"));
    wait_for("the queue to be back", || metric("queue_messages", &[]) == second.len());
    kafka.restart();
    let stored = second.iter().filter(|line| !line.contains("PENDING")).count();
    wait_for("the second part to be stored", || metric("messages_out_total", &["store", "success"]) >= stored);
    wait_for("the rest", || metric("queue_messages", &[]) + metric("memory_batches_bytes", &[]) == 0);
    hbase.assert_rows("payments", &payments.rows);
    let letters = cluster.kubectl(&format!("exec {POD} -- weirline dead-letters list --data /var/lib/weirline"));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&letters).unwrap()["content"], MALFORMED);

    let pod_id = || cluster.kubectl(&format!("get pod {POD} -o jsonpath={{.metadata.uid}}"));
    let running = pod_id();
    assert!(cluster.apply(&flow.replace("groupId", "groupid")).unwrap_err().contains("groupid"));
    cluster.apply(&flow.replace("route.final", "route.finl")).unwrap();
    let message = || cluster.kubectl("get dataflow reconciliation -o jsonpath={.status.conditions[0].message}");
    wait_for("the problem to show", || message().contains("did you mean `final`?"));
    cluster.apply(&flow).unwrap();
    cluster.kubectl(WAIT_UNTIL_READY);
    assert_eq!(pod_id(), running);

    cluster.apply(&flow.replace("groupId: reconciliation", "groupId: edited")).unwrap();
    cluster.kubectl(WAIT_UNTIL_READY);
    assert_ne!(pod_id(), running);

    cluster.kubectl("delete dataflow reconciliation");
    check_syslog(&mut cluster, &kafka);
}

/// A flow with a Secret, a further volume, and TCP and UDP on one port.
fn check_syslog(cluster: &mut Cluster, kafka: &Kafka) {
    let authority = Authority::new("ca");
    let (certificate, key) = authority.issue("server");
    cluster.kubectl(&format!("create secret tls syslog --cert={} --key={}", certificate.display(), key.display()));
    let claim = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    cluster
        .apply(&format!(
            "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: syslog-archive}}, spec: {claim}}}"
        ))
        .unwrap();
    let secret = |key| format!("{{secretKeyRef: {{name: syslog, key: {key}}}}}");
    let secure =
        format!("{{port: 6514, tls: {{certificate: {}, privateKey: {}}}}}", secret("tls.crt"), secret("tls.key"));
    let flow = Flow::example_text("syslog")
        + &format!("    - {{name: secure, listenRelp: {secure}}}\n    - {{name: end, discard: {{}}}}\n");
    let flow = flow
        .replace("kafka.test:9092", &kafka.address)
        .replace("minReplicas: 2", "minReplicas: 1")
        .replace("maxAge: 1m", "maxAge: 1s");
    cluster.apply(&flow).unwrap();
    cluster.kubectl("wait dataflow/syslog --for=condition=Ready --timeout=180s");
    assert_eq!(cluster.kubectl("get service syslog -o jsonpath={.spec.ports[*].name}"), "tcp-5514 udp-5514 tcp-6514");

    send(cluster.reach_service("syslog", 5514), "<11>1 - web app - - - disk failed\nnot syslog\n");
    let succeeded = |step| cluster.metrics("syslog-worker-0").succeeded(step);
    wait_for("the line to be archived and published", || succeeded("archive") == 1 && succeeded("alert") == 1);
    assert!(cluster.kubectl("exec syslog-worker-0 -- weirline dead-letters list").contains("not syslog"));
}
