use std::net::UdpSocket;
use std::process::Command;

use weirline_tests::{Flow, Worker, files_in, has_tool, require};

#[test]
fn each_datagram_is_a_message_with_its_own_sender() {
    let flow = Flow::of(&[
        "name: listen, listenUdp: {port: 5140, concurrency: 2, maxBatchMessages: 7, maxMessageBytes: 100}",
        "name: keep, putFile: {directory: 'out/${udp.sender}', roll: {}}",
    ]);
    let worker = flow.start();
    let senders =
        ["127.0.0.1", "127.0.0.2", "127.0.0.3"].map(|address| (address, UdpSocket::bind((address, 0)).unwrap()));
    for number in 0..50 {
        senders.iter().for_each(|(address, socket)| {
            _ = socket.send_to(format!("{address}\n{number}").as_bytes(), flow.listener())
        });
    }
    senders[0].1.send_to(&[b'x'; 101], flow.listener()).unwrap();
    worker.wait_for("every datagram", |metrics| metrics.get("messages_in_total", &["listen"]) == 151);
    worker.stop();
    for (address, _) in senders {
        let text: String = files_in(&flow.path("out").join(address))
            .iter()
            .map(|file| std::fs::read_to_string(file).unwrap())
            .collect();
        assert_eq!(text, (0..50).map(|number| format!("{address}\n{number}\n")).collect::<String>());
    }
    assert_eq!(flow.dead_letters()[0]["reason"], "the datagram is longer than 100 bytes");
}

#[test]
fn what_the_kernel_drops_is_counted() {
    let steps =
        ["name: listen, listenUdp: {port: 5140, socketBufferBytes: 16Ki, maxQueueBytes: 1}", "name: end, discard: {}"];
    let flow = Flow::new(&(Flow::text_of(&steps) + "  suspend: true\n"));
    let (worker, socket) = (flow.start(), UdpSocket::bind("127.0.0.1:0").unwrap());
    socket.send_to(b"fills the queue", flow.listener()).unwrap();
    worker.wait_for("the queue to be full", |metrics| metrics.get("queue_full", &[]) == 1);
    (0..1000).for_each(|_| _ = socket.send_to(b"waits or is dropped", flow.listener()));
    worker.wait_for("the drops", |metrics| metrics.get("udp_drops_total", &[]) > 900);
    let dropped = worker.metrics().get("udp_drops_total", &[]);
    worker.stop();
    let verified = flow.execute(&["repository", "verify", "data"]);
    assert_eq!(verified.lines(0)[0], format!("queue listen: {} messages, none damaged", 1001 - dropped));
}

#[test]
fn a_buffer_that_the_kernel_cuts_names_the_sysctl() {
    require!(has_tool("setpriv"), "it needs setpriv");
    let flow = Flow::of(&["name: listen, listenUdp: {port: 5140, socketBufferBytes: 500Mi}", "name: end, discard: {}"]);
    let (run, mut unprivileged) = (flow.run_command(), Command::new("setpriv"));
    unprivileged
        .args(nix::unistd::geteuid().is_root().then_some("--bounding-set=-net_admin"))
        .current_dir(flow.path(""));
    unprivileged.arg(run.get_program()).args(run.get_args());
    Worker::start(unprivileged).wait_for_log("net.core.rmem_max");
}
