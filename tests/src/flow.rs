//! A flow file in a directory of its own, with its repository.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{binaries, run_with_input};
use crate::{HBase, Kafka, Worker, free_ports, output_of, root};

pub struct Flow {
    pub directory: TempDir,
    /// Replaces the ports 5140 and 5514 in the flow.
    pub port: u16,
    arguments: Vec<String>,
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    /// The lines of standard output, once the exit code has been checked.
    #[track_caller]
    pub fn lines(&self, code: i32) -> Vec<&str> {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        str::from_utf8(&self.stdout).unwrap().lines().collect()
    }
}

impl Flow {
    pub fn new(text: &str) -> Flow {
        let flow = Flow { directory: tempfile::tempdir().unwrap(), port: free_ports(1), arguments: Vec::new() };
        flow.rewrite(text);
        flow
    }

    pub fn example_text(name: &str) -> String {
        fs::read_to_string(root().join(format!("examples/{name}.yaml"))).unwrap()
    }

    pub fn example(name: &str) -> Flow {
        Flow::new(&Flow::example_text(name))
    }

    /// The text of a flow with these steps, each a YAML map without its braces, and one service of each type.
    pub fn text_of(steps: &[&str]) -> String {
        let head = "apiVersion: weirline.dev/v1alpha1\nkind: DataFlow\nmetadata: {name: test}\nspec:\n  \
            parameters: {kafka: 'localhost:1', zookeeper: 'localhost:1', registry: 'http://localhost:1'}\n  \
            services: [{name: k, kafka: {brokers: ['#{kafka}']}}, {name: h, hbase: {zookeeper: ['#{zookeeper}']}}, \
                {name: r, schemaRegistry: {url: '#{registry}'}}]\n  \
            steps:\n";
        steps.iter().fold(head.to_string(), |text, step| text + &format!("    - {{{step}}}\n"))
    }

    pub fn of(steps: &[&str]) -> Flow {
        Flow::new(&Flow::text_of(steps))
    }

    pub fn rewrite(&self, text: &str) {
        fs::write(self.path("flow.yaml"), self.with_port(text)).unwrap();
    }

    pub fn with_port(&self, text: &str) -> String {
        let usual = ["port: 5140", "port: 5514", "127.0.0.1:5140", "127.0.0.1/5140"];
        usual
            .iter()
            .fold(text.into(), |text: String, it| text.replace(it, &format!("{}{}", &it[..it.len() - 4], self.port)))
    }

    /// Adds a schema to a flow from [`Flow::of`].
    pub fn with_schema(self, name: &str, avro: &str) -> Flow {
        let text = fs::read_to_string(self.path("flow.yaml")).unwrap();
        let list = if text.contains("\n  schemas:\n") { "" } else { "  schemas:\n" };
        self.rewrite(&format!("{text}{list}    - {{name: {name}, avro: {}}}\n", Value::from(avro)));
        self
    }

    pub fn add_secret(&self, name: &str, key: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path("secrets").join(name)).unwrap();
        fs::write(self.path("secrets").join(name).join(key), content).unwrap();
    }

    /// Adds an argument of `weirline run`.
    pub fn with(mut self, argument: impl Into<String>) -> Flow {
        self.arguments.push(argument.into());
        self
    }

    pub fn with_kafka(self, kafka: &Kafka) -> Flow {
        self.with(format!("--param=kafka={}", kafka.address))
    }

    pub fn with_hbase(self, hbase: &HBase) -> Flow {
        self.with(format!("--param=zookeeper={}", hbase.zookeeper))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn listener(&self) -> (&'static str, u16) {
        ("127.0.0.1", self.port)
    }

    /// `weirline`, in the flow's directory. The flow is `flow.yaml`, and its repository `data`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binaries().join("weirline"));
        command.current_dir(self.directory.path()).args(arguments);
        command
    }

    pub fn run_command(&self) -> Command {
        let mut command = self.command(&["run", "flow.yaml", "--data", "data"]);
        command.args(&self.arguments);
        command
    }

    pub fn execute(&self, arguments: &[&str]) -> Run {
        self.execute_with(arguments, "")
    }

    pub fn execute_with(&self, arguments: &[&str], stdin: &str) -> Run {
        finish(&mut self.command(arguments), stdin.as_bytes())
    }

    pub fn run_once(&self, stdin: impl AsRef<[u8]>) -> Run {
        finish(self.run_command().arg("--once"), stdin.as_ref())
    }

    /// Returns when the worker is ready.
    pub fn start(&self) -> Worker {
        Worker::start(self.run_command())
    }

    pub fn dead_letters(&self) -> Vec<Value> {
        let listed = output_of(&mut self.command(&["dead-letters", "list", "--data", "data"]), "");
        listed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn dead_letter_reasons(&self) -> Vec<String> {
        self.dead_letters().iter().map(|letter| letter["reason"].as_str().unwrap().into()).collect()
    }

    pub fn replay_dead_letters(&self) {
        output_of(&mut self.command(&["dead-letters", "replay", "--data", "data"]), "");
    }
}

fn finish(command: &mut Command, stdin: &[u8]) -> Run {
    let output = run_with_input(command, stdin);
    Run { code: output.status.code(), stdout: output.stdout, stderr: String::from_utf8_lossy(&output.stderr).into() }
}
