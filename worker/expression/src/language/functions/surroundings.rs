//! What does not follow from the subject and the arguments alone. Nothing here asks the network.

use std::net::Ipv4Addr;
use std::os::unix::ffi::OsStringExt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use bstr::ByteSlice;
use jiff::Timestamp;
use uuid::Uuid;

use super::{Arguments, EvaluationError, Function, Outcome, Reads, Value, generator, selector};
use crate::language::parse::template;
use crate::language::scope::Scope;
use crate::syntax::parse_all;
use crate::text::Cut;

/// Each level may nest as deeply as any expression, and all share one stack.
const MAX_EVALUATION_DEPTH: usize = 4;
const MAX_EVALUATED_BYTES: usize = 1 << 20;

static NEXT_INT: AtomicI64 = AtomicI64::new(0);
static HOSTNAME: LazyLock<Vec<u8>> = LazyLock::new(|| nix::unistd::gethostname().unwrap_or_default().into_vec());
static IP: LazyLock<String> = LazyLock::new(|| {
    let interfaces = nix::ifaddrs::getifaddrs().into_iter().flatten();
    let mut addresses = interfaces.filter_map(|interface| Some(interface.address?.as_sockaddr_in()?.ip()));
    addresses.find(|ip| !ip.is_loopback() && !ip.is_link_local()).unwrap_or(Ipv4Addr::LOCALHOST).to_string()
});

pub(super) static FUNCTIONS: &[Function] = &[
    generator("now", 0..=0, |_, _| Ok(Value::Date(Timestamp::now().as_millisecond()))),
    generator("nextInt", 0..=0, |_, _| Ok(NEXT_INT.fetch_add(1, Relaxed).into())),
    generator("random", 0..=0, |_, _| Ok(fastrand::i64(0..).into())),
    generator("UUID", 0..=0, |_, _| Ok(Uuid::new_v4().to_string().into())),
    generator("hostname", 0..=1, |_, arguments| {
        let domain_mark = if arguments.get(0)?.is_true() { "" } else { "." };
        Ok(Value::Text(HOSTNAME[Cut::Before.range(&HOSTNAME, domain_mark.as_bytes())].into()))
    }),
    generator("ip", 0..=0, |_, _| Ok(Value::Text(IP.as_bytes().into()))),
    generator("thread", 0..=0, |_, _| Ok(std::thread::current().name().unwrap_or_default().to_string().into())),
    selector("evaluateELString", 0..=0, evaluate).reading(Reads::Surroundings),
];

fn evaluate<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let refuse = |cause: String| EvaluationError(format!("the text of `evaluateELString` {cause}"));
    let (text, scope) = (subject.text(), arguments.scope);
    if !text.contains_str("${") {
        return Ok(subject);
    }
    scope.check_time()?;
    if scope.depth == MAX_EVALUATION_DEPTH {
        return Err(refuse(format!("nests deeper than {MAX_EVALUATION_DEPTH} levels")));
    }
    if text.len() > MAX_EVALUATED_BYTES {
        return Err(refuse(format!("is longer than {} MiB", MAX_EVALUATED_BYTES >> 20)));
    }
    let text = text.to_str().map_err(|_| refuse("is not UTF-8".into()))?;
    let term = parse_all(text, template::<false>).map_err(|error| refuse(format!("is faulty: {error}")))?;
    term.evaluate(&Scope { depth: scope.depth + 1, ..*scope }).map(Value::into_owned)
}
