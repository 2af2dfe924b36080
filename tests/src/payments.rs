//! Input for `examples/reconciliation.yaml`, and the rows that it must lead to, worked out without Weirline.

use serde_json::json;

use crate::Rows;

pub const MALFORMED: &str = r#"{"id":"cut short","status":"SETT"#;

pub struct Payments {
    /// Each ends with a newline. The one in the middle is [`MALFORMED`].
    pub lines: Vec<String>,
    pub rows: Rows,
    /// How many payments are final, and so get stored.
    pub final_count: u64,
}

/// Ids recur at once, within a batch and far apart, and an account may come and go between updates.
pub fn generate(count: u64) -> Payments {
    let mut random = fastrand::Rng::with_seed(count);
    let (mut payments, mut number) = (Payments { lines: Vec::new(), rows: Rows::new(), final_count: 0 }, 0);
    for sequence in 0..count {
        number = match random.u8(..10) {
            0 => number,
            1 => random.u64(..20),
            _ => random.u64(..count / 4),
        };
        let id = format!("{:016x}", number.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let status = random.choice(["SETTLED", "SETTLED", "SETTLED", "REVERSED", "PENDING"]).unwrap();
        let amount = format!("{}.{:02}", random.i64(-999..9_999_999_999_999_999), random.u8(..100));
        let currency = random.choice(["EUR", "USD", "JPY"]).unwrap();
        let millis = 1_790_000_000_000 + sequence as i64 * 125;
        let booked = format!(
            "{:.*}",
            if millis % 1000 == 0 { 0 } else { 3 },
            jiff::Timestamp::from_millisecond(millis).unwrap()
        );
        let name = format!("Café \"{sequence}\"");
        let account = random.bool().then(|| format!("{:010}", random.u32(..)));

        let booked_as_sent = if random.bool() { json!(booked) } else { json!(millis) };
        let payer = json!({"name": name, "account": account});
        let head = format!(r#""id":"{id}","status":"{status}","amount":{amount},"currency":"{currency}""#);
        payments.lines.push(format!("{{{head},\"bookedAt\":{booked_as_sent},\"payer\":{payer}}}\n"));
        if status != "PENDING" {
            let cells = [("status", status), ("amount", &amount), ("currency", currency), ("bookedAt", &booked)];
            let more = [("payer_name", &*name), ("source", "ledger")];
            let cells =
                cells.into_iter().chain(more).chain(account.as_deref().map(|account| ("payer_account", account)));
            payments.rows.insert(id, cells.map(|(name, value)| (name.into(), value.into())).collect());
            payments.final_count += 1;
        }
    }
    payments.lines.insert(count as usize / 2, format!("{MALFORMED}\n"));
    payments
}
