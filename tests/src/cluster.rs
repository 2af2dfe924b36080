//! Whatever cluster `kubectl` points at, with the chart installed in a namespace of its own.

use std::env;
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::process::{Child, Command, Stdio};

use crate::support::{binaries, run_with_input};
use crate::{Host, Metrics, free_ports, output_of, root, wait_for};

pub struct Cluster {
    namespace: String,
    forwards: Vec<Child>,
}

impl Cluster {
    /// Tests never touch a cluster unless they are told how its pods reach this machine.
    pub fn is_configured() -> bool {
        env::var_os("WEIRLINE_TEST_HOST").is_some()
    }

    /// For a server that pods must reach. It gets `name` if that resolves to this machine, and else the address.
    pub fn host(name: &str) -> Host {
        let address = env::var("WEIRLINE_TEST_HOST").unwrap();
        let resolves =
            (name, 0).to_socket_addrs().is_ok_and(|mut all| all.any(|found| found.ip().to_string() == address));
        Host { name: if resolves { name.into() } else { address.clone() }, address }
    }

    pub fn install() -> Cluster {
        let cluster = Cluster { namespace: format!("weirline-test-{:08x}", fastrand::u32(..)), forwards: Vec::new() };
        let image = env::var("WEIRLINE_TEST_IMAGE").unwrap_or_else(|_| load_image(&cluster.namespace));
        let (repository, tag) = image.rsplit_once(':').expect("the image has a tag");
        cluster.kubectl(&format!("create namespace {}", cluster.namespace));
        cluster
            .kubectl(&format!("label namespace {} pod-security.kubernetes.io/enforce=restricted", cluster.namespace));
        let mut helm = cluster.command("helm", &format!("install {} --wait", cluster.namespace));
        helm.arg(root().join("charts/weirline"))
            .arg(format!("--set-string=image.repository={repository},image.tag={tag}"));
        output_of(&mut helm, "");
        cluster
    }

    /// `arguments` are separated by spaces.
    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.arg(format!("--namespace={}", self.namespace)).args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    pub fn kubectl(&self, arguments: &str) -> String {
        output_of(&mut self.command("kubectl", arguments), "")
    }

    /// The error is what `kubectl` printed.
    pub fn apply(&self, manifest: &str) -> Result<(), String> {
        let output = run_with_input(&mut self.command("kubectl", "apply -f -"), manifest.as_bytes());
        if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    }

    pub fn metrics(&self, pod: &str) -> Metrics {
        let path = format!("/api/v1/namespaces/{}/pods/{pod}:9600/proxy/metrics", self.namespace);
        let output = run_with_input(&mut self.command("kubectl", &format!("get --raw {path}")), b"");
        Metrics(String::from_utf8(output.stdout).unwrap())
    }

    /// The Service's own address where this machine is in the cluster's network, and else a forwarded port.
    pub fn reach_service(&mut self, service: &str, port: u16) -> SocketAddr {
        let resolved = (format!("{service}.{}.svc.cluster.local", self.namespace), port).to_socket_addrs();
        let address = resolved.ok().and_then(|mut all| all.next()).unwrap_or_else(|| {
            let local = free_ports(1);
            let mut forward = self.command("kubectl", &format!("port-forward service/{service} {local}:{port}"));
            self.forwards.push(forward.stdout(Stdio::null()).spawn().unwrap());
            ([127, 0, 0, 1], local).into()
        });
        wait_for("the Service to answer", || TcpStream::connect(address).is_ok());
        address
    }
}

/// Builds the Containerfile around the binaries under test, and hands the archive to `WEIRLINE_TEST_LOAD_IMAGE`.
fn load_image(tag: &str) -> String {
    let load = env::var("WEIRLINE_TEST_LOAD_IMAGE").expect("set WEIRLINE_TEST_LOAD_IMAGE or WEIRLINE_TEST_IMAGE");
    let (image, work) = (format!("localhost/weirline:{tag}"), tempfile::tempdir().unwrap());
    let script = format!(
        r#"buildah="buildah --root $PWD/root --runroot $PWD/run --storage-driver vfs"
        "$1/deploy/stage-image" "$2" rootfs
        $buildah build --isolation chroot --pull-never --build-context rootfs=rootfs -t {image} "$1/deploy"
        $buildah push {image} docker-archive:image.tar:{image}
        {load} "$PWD/image.tar""#
    );
    output_of(Command::new("sh").current_dir(work.path()).args(["-ec", &script, "sh"]).arg(root()).arg(binaries()), "");
    image
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for mut forward in self.forwards.drain(..) {
            _ = forward.kill();
            _ = forward.wait();
        }
        let run = |program, arguments: &str| run_with_input(&mut self.command(program, arguments), b"").stdout;
        if std::thread::panicking() {
            for report in
                ["get dataflows,pods,pvc,events", "logs --tail=50 --prefix -l app.kubernetes.io/name=weirline"]
            {
                eprintln!("{}", String::from_utf8_lossy(&run("kubectl", report)));
            }
        }
        run("helm", &format!("uninstall {}", self.namespace));
        run("kubectl", &format!("delete namespace {} --wait=false", self.namespace));
    }
}
