use serde_json::json;
use weirline_tests::{Flow, HBase, require_servers, send};

#[test]
fn writes_follow_a_table_that_appears_and_splits_and_a_bad_row_fails_alone() {
    require_servers!();
    const TABLE: &str = "billing:rows";
    let hbase = HBase::start(&["hbase.server.keyvalue.maxsize=10000"]);
    let store = format!("name: store, putHBaseRecord: {{table: '{TABLE}', columnFamily: d, rowKey: /id}}");
    let flow = Flow::of(&["name: listen, listenTcp: {port: 5140}", &store]).with_hbase(&hbase);
    let worker = flow.start();
    let mut sent = 0;
    let mut store = |records: &[serde_json::Value]| {
        send(flow.listener(), records.iter().map(|record| format!("{record}\n")).collect::<String>());
        sent += records.len() as u64;
        worker.wait_for("the records", |metrics| {
            metrics.succeeded("store") + metrics.get("dead_letters_total", &[]) == sent
        });
    };

    std::thread::scope(|scope| {
        scope.spawn(|| {
            worker.wait_for_log("the table billing:rows does not exist");
            hbase.create_table(TABLE);
        });
        store(&[
            json!({"id": "5a", "v": 1, "gone": 1}),
            json!({"id": "6a", "v": 1}),
            json!({"id": 7, "v": [1, {"a": null}]}),
        ]);
    });
    hbase.split(TABLE, "6");
    store(&[json!({"id": "5a", "gone": null}), json!({"id": "6a", "v": null}), json!({"id": "6a", "v": true})]);
    store(&[
        json!({"id": "6b", "v": "kept"}),
        json!({"id": "6b", "v": "x".repeat(20_000)}),
        json!({"id": "6c", "v": ""}),
        json!({"v": "no key"}),
        json!({"id": "", "v": "empty key"}),
    ]);

    let expected = json!({"5a": {"v": "1"}, "6a": {"v": "true"}, "6b": {"v": "kept"}, "6c": {"v": ""}, "7": {"v": "[1,{\"a\":null}]"}});
    hbase.assert_rows(TABLE, &serde_json::from_value(expected).unwrap());
    let letters = flow.dead_letters();
    assert_eq!(letters.len(), 3);
    for (letter, cause) in letters.iter().zip(["exceeds limit", "has no /id", "the row key is empty"]) {
        assert!(letter["reason"].as_str().unwrap().contains(cause), "{}", letter["reason"]);
    }
}
