use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::output_of;

/// A certificate authority, run with `openssl`.
pub struct Authority(TempDir);

impl Authority {
    pub fn new(name: &str) -> Authority {
        let authority = Authority(tempfile::tempdir().unwrap());
        authority.request(&format!("-keyout ca.key -out ca.pem -subj /CN={name}"));
        authority
    }

    pub fn certificate(&self) -> PathBuf {
        self.0.path().join("ca.pem")
    }

    /// A certificate for `localhost` with this common name, and its key.
    pub fn issue(&self, name: &str) -> (PathBuf, PathBuf) {
        let extensions = "-addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,IP:127.0.0.1";
        self.request(&format!(
            "-keyout {name}.key -out {name}.pem -subj /CN={name} -CA ca.pem -CAkey ca.key {extensions}"
        ));
        (self.0.path().join(format!("{name}.pem")), self.0.path().join(format!("{name}.key")))
    }

    fn request(&self, arguments: &str) {
        let arguments = format!("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes {arguments}");
        output_of(Command::new("openssl").current_dir(self.0.path()).args(arguments.split_whitespace()), "");
    }
}
