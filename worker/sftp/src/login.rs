use std::io;
use std::path::Path;

use ssh2::{KeyboardInteractivePrompt, Prompt};

use crate::Settings;

pub struct Credentials<'a> {
    username: &'a str,
    password: Option<String>,
    private_key: Option<String>,
    passphrase: Option<String>,
}

impl Credentials<'_> {
    pub fn read(settings: &Settings) -> io::Result<Credentials<'_>> {
        let without_line_break = |text: String| match text.strip_suffix('\n') {
            Some(line) => line.strip_suffix('\r').unwrap_or(line).into(),
            None => text,
        };
        Ok(Credentials {
            username: &settings.username,
            password: read_secret("password", settings.password.as_deref())?.map(without_line_break),
            private_key: read_secret("private key", settings.private_key.as_deref())?,
            passphrase: read_secret("passphrase", settings.passphrase.as_deref())?.map(without_line_break),
        })
    }

    /// Tries the key and then the password, as a server may want both. It does not ask which methods there are, as
    /// `auth_methods` panics on an answer that is not UTF-8.
    pub fn log_in(&self, ssh: &ssh2::Session) -> io::Result<()> {
        let mut failures = Vec::new();
        let mut note = |what, outcome: Result<(), ssh2::Error>| match outcome.map_err(io::Error::from) {
            Err(error) if error.kind() != io::ErrorKind::TimedOut => {
                failures.push(format!("{what}: {error}"));
                Ok(())
            }
            outcome => outcome,
        };
        if let Some(key) = &self.private_key {
            let passphrase = self.passphrase.as_deref().unwrap_or_default();
            let outcome = ssh.userauth_pubkey_memory(self.username, None, key, Some(passphrase));
            note("private key or its passphrase", outcome)?;
        }
        if let Some(password) = self.password.as_deref().filter(|_| !ssh.authenticated()) {
            let outcome = ssh.userauth_password(self.username, password).or_else(|refusal| {
                ssh.userauth_keyboard_interactive(self.username, &mut Typist(Some(password))).map_err(|_| refusal)
            });
            note("password", outcome)?;
        }
        if ssh.authenticated() {
            return Ok(());
        }
        let causes = if failures.is_empty() { "no password or private key is set".into() } else { failures.join("; ") };
        Err(io::Error::other(format!("the login as `{}` failed ({causes})", self.username)))
    }
}

pub fn read_secret(what: &str, path: Option<&Path>) -> io::Result<Option<String>> {
    let unreadable = |path: &Path, error| io::Error::other(format!("the {what} file {}: {error}", path.display()));
    path.map(|path| std::fs::read_to_string(path).map_err(|error| unreadable(path, error))).transpose()
}

/// For servers that take a password only at a prompt. It answers the first hidden one.
struct Typist<'a>(Option<&'a str>);

impl KeyboardInteractivePrompt for Typist<'_> {
    fn prompt(&mut self, _username: &str, _instructions: &str, prompts: &[Prompt]) -> Vec<String> {
        prompts.iter().map(|prompt| self.0.take_if(|_| !prompt.echo).unwrap_or_default().into()).collect()
    }
}
