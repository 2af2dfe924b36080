use std::io::{self, Read, Write};
use std::net::TcpStream;

/// One scrape, in Prometheus' text format.
pub struct Metrics(pub String);

impl Metrics {
    /// The sum of the series of `weirline_NAME` whose labels have all these values.
    pub fn get(&self, name: &str, label_values: &[&str]) -> u64 {
        let prefix = format!("weirline_{name}{{");
        let has_labels = |line: &&str| label_values.iter().all(|value| line.contains(&format!("=\"{value}\"")));
        let series = self.0.lines().filter(|line| line.starts_with(&prefix)).filter(has_labels);
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
    }

    /// What a sink has confirmed, or another step has passed on.
    pub fn succeeded(&self, step: &str) -> u64 {
        self.get("messages_out_total", &[step, "success"])
    }
}

/// Sends one request, given without its version, and returns the whole reply.
pub fn http(port: u16, request: &str, headers: &[&str], body: &[u8]) -> io::Result<String> {
    let (mut stream, mut reply) = (TcpStream::connect(("127.0.0.1", port))?, String::new());
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let head = format!("{request} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
    stream.write_all(&[head.as_bytes(), body].concat())?;
    stream.read_to_string(&mut reply).map(|_| reply)
}

/// The body of a reply with status 200.
pub(crate) fn http_get(port: u16, path: &str) -> Option<String> {
    let reply = http(port, &format!("GET {path}"), &[], b"").ok()?;
    let (head, body) = reply.split_once("\r\n\r\n")?;
    head.contains(" 200 ").then(|| body.to_string())
}
