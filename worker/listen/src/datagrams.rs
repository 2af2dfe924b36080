//! Reads one UDP socket, many datagrams at a time.

use std::io::{self, IoSliceMut};
use std::net::IpAddr;
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::socket::{MsgFlags, MultiHeaders, SockaddrStorage, recvmmsg};
use socket2::Socket;
use tokio::runtime::Handle;
use weirline_engine::BATCH_BYTES;
use weirline_repository::{Chunk, Varying};

use crate::listener::Shared;

const DATAGRAMS_PER_CALL: usize = 64;
const MAX_DATAGRAM_BYTES: usize = 64 << 10;
/// How long a stop may go unnoticed.
const POLL_MILLIS: u8 = 250;
const DROPS_INTERVAL: Duration = Duration::from_millis(500);
/// After a stop, what is in the socket is read for this long at most.
const DRAIN_TIME: Duration = Duration::from_secs(1);

/// Blocks until the stop.
pub(crate) fn receive(shared: &Shared, socket: &Socket) -> io::Result<()> {
    let (context, runtime) = (&shared.context, Handle::current());
    let help = "Datagrams that the kernel dropped because the socket's buffer was full.";
    let drops = context.metrics().counter("udp_drops_total", help, &[("step", context.name())]);
    let (mut known_drops, mut drops_are_due) = (0, None);
    // Waking for every datagram would cost more than all else, so a few are let gather: as many as a small part of the
    // buffer holds at a million a second.
    let pause = Duration::from_nanos(socket.recv_buffer_size()? as u64 / 4).min(Duration::from_millis(4));
    let mut buffer = vec![0; DATAGRAMS_PER_CALL * MAX_DATAGRAM_BYTES];
    let mut stopped = None;
    loop {
        stopped = stopped.or_else(|| context.stopping().is_cancelled().then(Instant::now));
        let mut gathered = Gathered::default();
        let is_held = stopped.is_none() && !shared.queue.has_room();
        let is_dry = is_held || gathered.read(socket, &mut buffer)?;
        let is_idle = gathered.layout.is_empty();
        for chunk in gathered.into_chunks(shared) {
            runtime.block_on(shared.queue.push(shared.stamp(chunk, &[])));
        }
        if is_held || !is_idle {
            drops_are_due.get_or_insert_with(|| Instant::now() + DROPS_INTERVAL);
        }
        if drops_are_due.take_if(|due| *due < Instant::now()).is_some() {
            let total = kernel_drops(socket).unwrap_or(known_drops);
            drops.inc_by(total.saturating_sub(std::mem::replace(&mut known_drops, total)));
        }
        match stopped {
            Some(when) if is_dry || when.elapsed() > DRAIN_TIME => return Ok(()),
            _ if is_held => {
                _ = runtime.block_on(async { tokio::time::timeout(DROPS_INTERVAL / 2, shared.queue.room()).await })
            }
            _ if is_idle => _ = poll(&mut [PollFd::new(socket.as_fd(), PollFlags::POLLIN)], POLL_MILLIS),
            _ if is_dry => std::thread::sleep(pause),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Gathered {
    data: Vec<u8>,
    layout: Vec<u32>,
    senders: HashMap<Option<IpAddr>, u32>,
    sender_codes: Vec<u32>,
}

impl Gathered {
    /// Reads about a batch. Returns whether the socket has run dry.
    fn read(&mut self, socket: &Socket, buffer: &mut [u8]) -> io::Result<bool> {
        while self.data.len() + self.layout.len() < BATCH_BYTES {
            let mut headers = MultiHeaders::<SockaddrStorage>::preallocate(DATAGRAMS_PER_CALL, None);
            let mut slots: Vec<[IoSliceMut; 1]> =
                buffer.chunks_mut(MAX_DATAGRAM_BYTES).map(|slot| [IoSliceMut::new(slot)]).collect();
            let received = match recvmmsg(socket.as_raw_fd(), &mut headers, &mut slots, MsgFlags::empty(), None) {
                Err(Errno::EAGAIN | Errno::EINTR) => return Ok(true),
                received => received?,
            };
            let mut count = 0;
            for datagram in received {
                count += 1;
                if let Some(bytes) = datagram.iovs().next().filter(|bytes| !bytes.is_empty()) {
                    self.add(bytes, datagram.address.as_ref().and_then(ip_of));
                }
            }
            if count < DATAGRAMS_PER_CALL {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add(&mut self, bytes: &[u8], sender: Option<IpAddr>) {
        self.data.extend_from_slice(bytes);
        self.layout.extend([0, bytes.len() as u32]);
        let next_code = self.senders.len() as u32;
        self.sender_codes.push(*self.senders.entry(sender).or_insert(next_code));
    }

    fn into_chunks(self, shared: &Shared) -> Vec<Chunk> {
        let mut values = vec![bytes::Bytes::new(); self.senders.len()];
        for (sender, code) in self.senders {
            values[code as usize] = sender.map(|ip| ip.to_canonical().to_string()).unwrap_or_default().into();
        }
        let varying = Some(Varying { name: shared.settings.sender_attribute.into(), values, codes: self.sender_codes });
        let chunk = Chunk { data: self.data.into(), layout: self.layout, varying, ..Chunk::default() };
        let max_bytes = shared.settings.max_message_bytes;
        if chunk.layout.iter().all(|&length| length as usize <= max_bytes) {
            return if chunk.layout.is_empty() { Vec::new() } else { vec![chunk] };
        }
        let fault = |single: &Chunk| {
            (single.data.len() > max_bytes).then(|| format!("the datagram is longer than {max_bytes} bytes"))
        };
        chunk.into_parts(1).into_iter().map(|single| Chunk { fault: fault(&single), ..single }).collect()
    }
}

fn ip_of(address: &SockaddrStorage) -> Option<IpAddr> {
    address.as_sockaddr_in6().map(|v6| v6.ip().into()).or_else(|| Some(address.as_sockaddr_in()?.ip().into()))
}

/// The count that comes with each datagram would miss the drops after the last one.
fn kernel_drops(socket: &Socket) -> Option<u64> {
    let inode = nix::sys::stat::fstat(socket).ok()?.st_ino.to_string();
    let table = if socket.local_addr().ok()?.is_ipv6() { "/proc/self/net/udp6" } else { "/proc/self/net/udp" };
    let table = std::fs::read_to_string(table).ok()?;
    let row = table.lines().find(|row| row.split_whitespace().nth(9) == Some(&inode))?;
    row.split_whitespace().next_back()?.parse().ok()
}
