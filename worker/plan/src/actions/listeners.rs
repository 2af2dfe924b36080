//! The five types of listener, as settings of one.

use std::num::NonZeroU32;

use weirline_crds::steps::{self, Protocol};
use weirline_crds::{self as crds, Connections, Frames, Framing, Listener};

use super::{Action, Source};
use crate::scope::Scope;

const MESSAGE_BYTES: usize = 4 << 20;
const HTTP_MESSAGE_BYTES: usize = 16 << 20;

#[derive(Debug)]
pub struct Listen {
    pub port: u16,
    pub max_batch_messages: Option<NonZeroU32>,
    pub max_queue_bytes: u64,
    pub socket_buffer_bytes: Option<usize>,
    pub concurrency: Option<NonZeroU32>,
    pub max_message_bytes: usize,
    /// The attribute that names a message's sender.
    pub sender_attribute: &'static str,
    /// Attributes that are the same for every message.
    pub attributes: Vec<(&'static str, String)>,
    pub transport: Transport,
}

#[derive(Debug)]
pub enum Transport {
    Udp,
    Tcp(Box<Connections>, Wire),
}

/// What a connection carries.
#[derive(Debug)]
pub enum Wire {
    Frames { framing: Framing, delimiter: Vec<u8> },
    Relp,
    Http { path: Option<String>, headers: Vec<String> },
}

pub(super) fn tcp(step: &steps::ListenTcp, scope: &mut Scope) -> Option<Action> {
    let transport = connections(&step.connections, frames(&step.frames, Framing::Delimiter, scope), scope);
    listen(&step.listener, ("tcp.sender", "tcp.port"), transport, scope)
}

pub(super) fn udp(step: &steps::ListenUdp, scope: &mut Scope) -> Option<Action> {
    listen(&step.listener, ("udp.sender", "udp.port"), Transport::Udp, scope)
}

pub(super) fn syslog(step: &steps::ListenSyslog, scope: &mut Scope) -> Option<Action> {
    let (transport, protocol) = match step.protocol {
        Protocol::Tcp => (connections(&step.connections, frames(&step.frames, Framing::Detect, scope), scope), "TCP"),
        Protocol::Udp => {
            let is_plain = step.connections == Connections::default() && step.frames == Frames::default();
            scope.require(&["protocol"], is_plain, "TLS, framing and the settings of connections need `protocol: tcp`");
            (Transport::Udp, "UDP")
        }
    };
    let reader = step.listener.reader.clone().or(Some(crds::Reader::Syslog(crds::SyslogReader { time_zone: None })));
    let listener = Listener { reader, ..step.listener.clone() };
    let mut action = listen(&listener, ("syslog.sender", "syslog.port"), transport, scope)?;
    if let Action::Source(Source::Listen(listen), _) = &mut action {
        listen.attributes.push(("syslog.protocol", protocol.into()));
    }
    Some(action)
}

pub(super) fn relp(step: &steps::ListenRelp, scope: &mut Scope) -> Option<Action> {
    listen(&step.listener, ("relp.sender", "relp.port"), connections(&step.connections, Wire::Relp, scope), scope)
}

pub(super) fn http(step: &steps::ListenHttp, scope: &mut Scope) -> Option<Action> {
    let path = step.path.as_ref().map(|path| format!("/{}", path.trim_matches('/')));
    let transport = connections(&step.connections, Wire::Http { path, headers: step.headers.clone() }, scope);
    listen(&step.listener, ("restlistener.remote.source.host", "restlistener.port"), transport, scope)
}

fn frames(frames: &Frames, default: Framing, scope: &mut Scope) -> Wire {
    let delimiter = frames.delimiter.as_deref().unwrap_or("\n");
    scope.require(&["delimiter"], (1..=64).contains(&delimiter.len()), "must have 1 to 64 bytes");
    scope.refuse_spelt_escapes("delimiter", delimiter);
    Wire::Frames { framing: frames.framing.unwrap_or(default), delimiter: delimiter.into() }
}

fn connections(connections: &Connections, wire: Wire, scope: &mut Scope) -> Transport {
    if let Some(tls) = &connections.tls {
        scope.secret(&["tls", "certificate"], &tls.certificate);
        scope.secret(&["tls", "privateKey"], &tls.private_key);
        match &tls.client_ca {
            Some(authority) => scope.secret(&["tls", "clientCa"], authority),
            None => _ = scope.require(&["tls", "clientAuth"], tls.client_auth.is_none(), "needs `clientCa`"),
        }
    }
    Transport::Tcp(Box::new(connections.clone()), wire)
}

fn listen(
    listener: &Listener,
    (sender_attribute, port_attribute): (&'static str, &'static str),
    transport: Transport,
    scope: &mut Scope,
) -> Option<Action> {
    let default_bytes =
        if let Transport::Tcp(_, Wire::Http { .. }) = transport { HTTP_MESSAGE_BYTES } else { MESSAGE_BYTES };
    let max_message_bytes = scope.bytes("maxMessageBytes", listener.max_message_bytes, default_bytes);
    let reader = match transport {
        Transport::Tcp(_, Wire::Frames { framing: Framing::Delimiter | Framing::Detect, .. }) => Scope::line_reader,
        _ => Scope::reader,
    };
    let listen = Listen {
        port: listener.port.get(),
        max_batch_messages: listener.max_batch_messages,
        max_queue_bytes: listener.max_queue_bytes.map_or(1 << 30, |size| size.0),
        socket_buffer_bytes: listener.socket_buffer_bytes.map(|size| size.0.min(1 << 29) as usize),
        concurrency: listener.concurrency,
        max_message_bytes,
        sender_attribute,
        attributes: vec![(port_attribute, listener.port.to_string())],
        transport,
    };
    Some(Action::Source(Source::Listen(Box::new(listen)), reader(scope, listener.reader.as_ref())?))
}
