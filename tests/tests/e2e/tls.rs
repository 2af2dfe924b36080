use std::fs;
use std::process::Command;

use weirline_tests::{Authority, Flow, has_tool, require, wait_for};

pub fn settings(client_auth: &str) -> String {
    let [certificate, key, authority] =
        ["tls.crt", "tls.key", "ca.crt"].map(|key| format!("{{secretKeyRef: {{name: tls, key: {key}}}}}"));
    format!("tls: {{certificate: {certificate}, privateKey: {key}, clientCa: {authority}, clientAuth: {client_auth}}}")
}

pub fn install(flow: &Flow, authority: &Authority) {
    let (certificate, key) = authority.issue("server");
    fs::create_dir_all(flow.path("secrets/tls")).unwrap();
    for (from, to) in [(certificate, "tls.crt"), (key, "tls.key"), (authority.certificate(), "ca.crt")] {
        fs::copy(from, flow.path("secrets/tls").join(to)).unwrap();
    }
}

/// Whether a POST succeeds that trusts `server`, and has a certificate from `client`.
fn posts(flow: &Flow, server: &Authority, client: Option<&Authority>) -> bool {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--fail", "--noproxy", "*", "--data", "x", "--cacert"]).arg(server.certificate());
    if let Some((certificate, key)) = client.map(|authority| authority.issue("alice")) {
        curl.arg("--cert").arg(certificate).arg("--key").arg(key);
    }
    curl.arg(format!("https://localhost:{}/", flow.port)).status().unwrap().success()
}

fn flow_text(client_auth: &str) -> String {
    Flow::text_of(&[
        &format!("name: listen, listenHttp: {{port: 5140, {}}}", settings(client_auth)),
        "name: keep, putFile: {directory: out, filename: '${client.certificate.subject.dn} of ${client.certificate.issuer.dn}'}",
    ])
}

#[test]
fn client_certificates_are_checked_and_a_renewal_needs_no_restart() {
    require!(has_tool("curl") && has_tool("openssl"), "it needs curl and openssl");
    let (old, new, flow) = (Authority::new("old"), Authority::new("new"), Flow::new(&flow_text("required")));
    let refused = flow.run_once("");
    assert!(refused.lines(1).is_empty() && refused.stderr.contains("secrets/tls/tls.crt"), "{}", refused.stderr);

    install(&flow, &old);
    let worker = flow.start();
    assert!(posts(&flow, &old, Some(&old)) && !posts(&flow, &old, None) && !posts(&flow, &old, Some(&new)));
    wait_for("the file", || flow.path("out/CN=alice of CN=old").exists());

    fs::write(flow.path("secrets/tls/tls.key"), "-----BEGIN PRIVATE KEY-----\nhalf written").unwrap();
    wait_for("the faulty renewal to be noticed", || {
        assert!(posts(&flow, &old, Some(&old)));
        worker.log().contains("cannot load the renewed certificate")
    });
    assert!(!worker.log().contains("half written"));
    install(&flow, &new);
    wait_for("the renewal", || posts(&flow, &new, Some(&new)));

    worker.stop();
    flow.rewrite(&flow_text("optional"));
    let _worker = flow.start();
    assert!(posts(&flow, &new, None) && !posts(&flow, &new, Some(&old)));
}
