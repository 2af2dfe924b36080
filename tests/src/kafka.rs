use std::process::Command;

use crate::server::{Host, Server};
use crate::{free_ports, output_of, root};

/// One broker, used through Kafka's own tools.
pub struct Kafka {
    server: Server,
    pub address: String,
}

impl Kafka {
    /// Each setting is `name=value`.
    pub fn start(settings: &[&str]) -> Kafka {
        Kafka::start_on(&Host::local(), free_ports(2), settings)
    }

    pub fn start_on(host: &Host, port: u16, settings: &[&str]) -> Kafka {
        Kafka {
            server: Server::start("kafka.sh", host, port, port, settings),
            address: format!("{}:{port}", host.name),
        }
    }

    pub fn kill(&mut self) {
        self.server.kill();
    }

    pub fn restart(&mut self) {
        self.server.restart();
    }

    /// `arguments` are separated by spaces.
    fn tool(&self, class: &str, arguments: &str, input: &str) -> String {
        output_of(&mut self.tool_command(class, arguments), input)
    }

    pub fn tool_command(&self, class: &str, arguments: &str) -> Command {
        let services = root().join("tests/services");
        let jars = output_of(Command::new(services.join("jars.sh")).arg(services.join("kafka.pom.xml")), "");
        let mut java = Command::new("java");
        java.args(["-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", jars.trim()]);
        java.arg(format!("org.apache.kafka.tools.{class}")).args(["--bootstrap-server", &self.address]);
        java.args(arguments.split_whitespace());
        java
    }

    /// `options` are those of `kafka-topics`.
    pub fn create_topic(&self, topic: &str, options: &str) {
        self.tool("TopicCommand", &format!("--create --topic {topic} {options}"), "");
    }

    /// Each line is a key, a tab and a value. `null` stands for none.
    pub fn produce(&self, topic: &str, lines: &str) {
        let format = "--reader-property parse.key=true --reader-property null.marker=null";
        self.tool("ConsoleProducer", &format!("--topic {topic} {format}"), lines);
    }

    pub fn count(&self, topic: &str) -> usize {
        let ends = self.tool("GetOffsetShell", &format!("--topic {topic}"), "");
        ends.lines().map(|line| line.rsplit(':').next().unwrap().parse::<usize>().unwrap()).sum()
    }

    /// All of a topic, as lines of `Partition:N`, key and value with tabs between.
    pub fn consume(&self, topic: &str) -> Vec<String> {
        let format = "--formatter-property print.partition=true --formatter-property print.key=true";
        let arguments = format!("--topic {topic} --from-beginning --max-messages {} {format}", self.count(topic));
        let printed = self.tool("consumer.ConsoleConsumer", &arguments, "");
        printed.lines().filter(|line| line.starts_with("Partition:")).map(String::from).collect()
    }
}
