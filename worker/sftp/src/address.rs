use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

const DEFAULT_PORT: u16 = 22;

pub struct Address<'a> {
    host: &'a str,
    port: u16,
}

impl Address<'_> {
    pub fn parse(text: &str) -> io::Result<Address<'_>> {
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if host.ends_with(']') || !host.contains(':') => (host, port.parse().ok()),
            _ => (text, Some(DEFAULT_PORT)),
        };
        let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
        let port = port.filter(|_| !host.is_empty());
        Ok(Address { host, port: port.ok_or_else(|| io::Error::other("the address is not `host` or `host:port`"))? })
    }

    /// As known_hosts has it.
    pub fn name(&self) -> String {
        let host = self.host.to_ascii_lowercase();
        if self.port == DEFAULT_PORT { host } else { format!("[{host}]:{}", self.port) }
    }

    pub fn connect(&self, timeout: Duration) -> io::Result<TcpStream> {
        let mut outcome = Err(io::Error::other("the host has no address"));
        for address in (self.host, self.port).to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        outcome
    }
}

#[test]
fn the_port_is_optional() {
    let name = |text| Address::parse(text).ok().map(|address| address.name());
    for (text, expected) in [("Host", "host"), ("a:22", "a"), ("a:23", "[a]:23"), ("::1", "::1"), ("[::1]", "::1")] {
        assert_eq!(name(text).unwrap(), expected);
    }
    assert_eq!(name("[::1]:23").unwrap(), "[::1]:23");
    assert_eq!(["", ":22", "a:", "a:65536", "sftp://a"].map(name), [const { None }; 5]);
}
