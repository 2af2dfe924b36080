use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use weirline_files::Service;
use weirline_sftp::Sftp;
use weirline_tests::{output_of, require};

use crate::{Fixture, fixture, write};

impl Fixture {
    #[track_caller]
    fn refusal(&self, expected: &str) -> String {
        let error = self.connect().err().expect("it should have been refused");
        assert!(error.kind() == ErrorKind::Other && error.to_string().contains(expected), "{error:?}");
        error.to_string()
    }

    fn scan(&self, options: &str) -> String {
        let (host, port) = self.sshd.address.split_once(':').unwrap();
        output_of(Command::new("ssh-keyscan").args(options.split(' ')).args(["-p", port, host]), "")
    }
}

/// The private key's file, and the public key.
fn generate(directory: &Path, options: &str, passphrase: &str) -> (PathBuf, String) {
    let path = directory.join(format!("{options}{}", passphrase.len()).replace(' ', ""));
    output_of(Command::new("ssh-keygen").args(options.split(' ')).args(["-q", "-N", passphrase, "-f"]).arg(&path), "");
    let public = fs::read_to_string(path.with_extension("pub")).unwrap();
    (path, public)
}

#[test]
fn each_type_of_key_logs_in() {
    let keys = tempfile::Builder::new().permissions(Permissions::from_mode(0o755)).tempdir().unwrap();
    let mut fixture = fixture!(&format!("AuthorizedKeysFile={}/authorized", keys.path().display()));
    fixture.refusal("the login as");
    for options in ["-t ed25519", "-t ecdsa", "-t ecdsa -b 521", "-t ecdsa -m PEM", "-b 2048 -t rsa", "-t rsa -m PEM"] {
        for passphrase in ["", "open sesame"] {
            let (private, public) = generate(keys.path(), &format!("{options} -a 1"), passphrase);
            write(keys.path(), "authorized", public);
            // As YAML often leaves it.
            fixture.settings.private_key = fixture.secret("key", fs::read_to_string(private).unwrap().trim());
            fixture.settings.passphrase = None;
            if !passphrase.is_empty() {
                fixture.refusal("passphrase");
                fixture.settings.passphrase = fixture.secret("passphrase", "not sesame");
                assert!(!fixture.refusal("passphrase").contains("sesame"));
                fixture.secret("passphrase", "open sesame\n");
            }
            fixture.connect().unwrap_or_else(|error| panic!("{options} {passphrase}: {error}"));
        }
    }
}

#[test]
fn a_password_is_read_again_for_each_login() {
    let mut fixture = fixture!();
    require!(fixture.sshd.password().is_some(), "it needs root");
    fixture.settings.private_key = None;
    fixture.settings.password = fixture.secret("password", "hunter2");
    assert!(!fixture.refusal("the login as").contains("hunter2"));
    let service = Sftp::new(fixture.settings.clone());
    assert!(service.connect().is_err());
    for line_break in ["", "\n", "\r\n"] {
        fixture.secret("password", [&fixture.sshd.password().unwrap(), line_break.as_bytes()].concat());
        service.connect().unwrap();
    }
}

#[test]
fn a_server_may_want_both_a_key_and_a_password() {
    let mut fixture = fixture!("AuthenticationMethods=publickey,password");
    require!(fixture.sshd.password().is_some(), "it needs root");
    fixture.refusal("the login as");
    fixture.settings.password = fixture.secret("password", fixture.sshd.password().unwrap());
    fixture.connect().unwrap();
}

#[test]
fn faulty_secrets_are_not_about_a_path() {
    let mut fixture = fixture!();
    for key in ["", "hunter2", "hunter2\0"] {
        fixture.secret("key", key);
        assert!(!fixture.refusal("private key").contains("hunter2"));
    }
    fixture.settings.private_key = Some(fixture.secrets.path().join("missing"));
    fixture.refusal("the private key file");
    fixture.settings.private_key = None;
    fixture.refusal("no password or private key");
}

#[test]
fn any_one_of_the_hosts_keys_will_do() {
    let keys = tempfile::tempdir().unwrap();
    let mut fixture = fixture!(&format!("HostKey={}", keys.path().join("rsa").display()));
    fs::rename(generate(keys.path(), "-t rsa -b 2048", "").0, keys.path().join("rsa")).unwrap();
    fixture.sshd.restart();
    for options in ["-t ed25519", "-t ecdsa", "-t rsa", "-H -t ecdsa", "-H -t rsa,ed25519"] {
        fixture.secret("known_hosts", format!("# comment\n\nnot a key\r\n{}", fixture.scan(options)));
        fixture.connect().unwrap_or_else(|error| panic!("{options}: {error}"));
    }
}

#[test]
fn an_unknown_host_shows_its_fingerprint_and_the_line_to_add() {
    let mut fixture = fixture!();
    let line = fixture.scan("-t ed25519");
    let described = output_of(Command::new("ssh-keygen").args(["-lf", "-"]), &line);
    fixture.secret("known_hosts", line.replace("]:", "]:1"));
    let message = fixture.refusal("unknown");
    assert!(message.contains(described.split(' ').nth(1).unwrap()) && message.ends_with(line.trim()), "{message}");
    fixture.settings.known_hosts = None;
    fixture.refusal("unknown");
    fixture.settings.checks_host_key = false;
    fixture.connect().unwrap();
}

#[test]
fn a_changed_or_revoked_key_is_refused_before_the_login() {
    let fixture = fixture!();
    fixture.secret("key", "would fail the login");
    let line = fixture.scan("-t ed25519");
    let other = generate(fixture.secrets.path(), "-t ed25519", "").1;
    fixture.secret("known_hosts", format!("{} {other}", line.split(' ').next().unwrap()));
    fixture.refusal("has changed");
    fixture.secret("known_hosts", format!("{line}@revoked {line}"));
    fixture.refusal("is revoked");
}
