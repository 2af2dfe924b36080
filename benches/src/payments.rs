//! Payments of about 1 KB as JSON Lines, with the fields of `peers/payment.avsc`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

pub const SCHEMA: &str = include_str!("../peers/payment.avsc");

const WORDS: [&str; 12] = [
    "invoice",
    "monthly",
    "order",
    "refund",
    "Zürich",
    "parcel",
    "subscription",
    "north",
    "market",
    "café",
    "travel",
    "garden",
];

/// Of every ten, seven are settled.
pub fn write(path: &Path, count: u64) {
    let (mut out, mut random) = (BufWriter::new(File::create(path).unwrap()), fastrand::Rng::with_seed(1));
    for number in 0..count {
        let [name, merchant, description, agent] =
            [2, 3, 40, 14].map(|count| (0..count).map(|_| random.choice(WORDS).unwrap()).collect::<Vec<_>>().join(" "));
        let [account, order, trace] = [(); 3].map(|()| random.u64(..10u64.pow(18)));
        let (id, amount, second) = (number.wrapping_mul(0x9E37_79B9_7F4A_7C15), random.u32(..1_000_000), number % 60);
        let (status, cents) = (if number % 10 < 7 { "SETTLED" } else { "PENDING" }, random.u8(..100));
        let line = format!(
            r#"{{"id":"{id:016x}","status":"{status}","amount":{amount}.{cents:02},"currency":"EUR",
            "bookedAt":"2027-01-02T09:30:{second:02}.125Z",
            "payer":{{"name":"{name}","account":"XX{account:018}","bank":"BANK{amount:07}","country":"DE"}},
            "fee":0.{cents:02},"createdAt":"2027-01-02T09:29:{second:02}.500Z","merchantId":"M{amount:09}",
            "merchantName":"{merchant}","terminalId":"T{amount:07}","orderId":"{order:018}","traceId":"{trace:032x}",
            "channel":"web","category":{cents},"attempt":1,"sequence":{number},"recurring":false,"authCode":"{amount:06}",
            "description":"{description}","userAgent":"Checkout/{cents} (Linux; x86_64) {agent}",
            "callbackUrl":"https://shop.example/payments/callback?order={order:018}"}}"#
        );
        line.lines().for_each(|part| out.write_all(part.trim_start().as_bytes()).unwrap());
        out.write_all(b"\n").unwrap();
    }
}
