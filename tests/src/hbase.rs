use std::collections::BTreeMap;

use crate::server::{Host, Server};
use crate::{free_ports, output_of, peer};

/// The cells of each row, by qualifier.
pub type Rows = BTreeMap<String, BTreeMap<String, String>>;

/// A standalone HBase, used through its Java client.
pub struct HBase {
    server: Server,
    pub zookeeper: String,
}

impl HBase {
    /// Each setting is `name=value`.
    pub fn start(settings: &[&str]) -> HBase {
        HBase::start_on(&Host::local(), free_ports(3), settings)
    }

    pub fn start_on(host: &Host, port: u16, settings: &[&str]) -> HBase {
        HBase {
            server: Server::start("hbase.sh", host, port, port + 2, settings),
            zookeeper: format!("{}:{port}", host.name),
        }
    }

    pub fn kill(&mut self) {
        self.server.kill();
    }

    pub fn restart(&mut self) {
        self.server.restart();
    }

    /// With the family `d`, in four regions.
    pub fn create_table(&self, table: &str) {
        output_of(&mut peer(&["Rows", "create", &self.zookeeper, table]), "");
    }

    pub fn drop_table(&self, table: &str) {
        output_of(&mut peer(&["Rows", "drop", &self.zookeeper, table]), "");
    }

    pub fn split(&self, table: &str, row: &str) {
        output_of(&mut peer(&["Rows", "split", &self.zookeeper, table, row]), "");
    }

    /// A line of JSON for each row, in order.
    pub fn dump(&self, table: &str) -> String {
        output_of(&mut peer(&["Rows", "dump", &self.zookeeper, table]), "")
    }

    pub fn rows(&self, table: &str) -> Rows {
        let parse = |line| {
            let mut cells: BTreeMap<String, String> = serde_json::from_str(line).unwrap();
            (cells.remove("").unwrap(), cells)
        };
        self.dump(table).lines().map(parse).collect()
    }

    /// Names the first difference, since the whole would be too long to read.
    #[track_caller]
    pub fn assert_rows(&self, table: &str, expected: &Rows) {
        let found = self.rows(table);
        for (found, expected) in found.iter().zip(expected) {
            assert_eq!(found, expected);
        }
        assert_eq!(found.len(), expected.len());
    }
}
