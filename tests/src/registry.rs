use serde_json::Value;

use crate::server::{Host, Server};
use crate::{free_ports, http, wait_for};

const API: &str = "/apis/ccompat/v6";

/// Apicurio, used through Confluent's API.
pub struct Registry {
    server: Server,
    port: u16,
}

impl Registry {
    pub fn start() -> Registry {
        let port = free_ports(1);
        let registry = Registry { server: Server::start("registry.sh", &Host::local(), port, port, &[]), port };
        wait_for("the registry to answer", || registry.ask("GET /subjects", &Value::Null).is_array());
        registry
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}{API}", self.port)
    }

    /// It keeps its data in memory, so an outage is a pause.
    pub fn pause(&self, is_paused: bool) {
        self.server.process().signal(if is_paused { "STOP" } else { "CONT" });
    }

    /// `request` is a method and a path.
    pub fn ask(&self, request: &str, body: &Value) -> Value {
        let (request, headers) =
            (request.replacen(' ', &format!(" {API}"), 1), ["Host: localhost", "Content-Type: application/json"]);
        let reply = http(self.port, &request, &headers, body.to_string().as_bytes()).unwrap_or_default();
        reply.split_once("\r\n\r\n").and_then(|(_, body)| serde_json::from_str(body).ok()).unwrap_or_default()
    }

    /// Returns the schema's id.
    pub fn register(&self, subject: &str, schema: Value) -> u32 {
        self.ask(&format!("POST /subjects/{subject}/versions"), &schema)["id"].as_u64().unwrap() as u32
    }
}
