use crate::check_values;

const RECORD: &str = r#"{"id":9007199254740993,"near":9007199254740992,"safe":9007199254740991,"price":1.10,"fee":0.00,
    "fine":0.12345678901234567890,"sum":0.30000000000000004,"vast":1e999999999999,"text":"18446744073709551615"}"#;

#[test]
fn a_long_number_is_copied_compared_and_spelt_exactly() {
    check_values(
        RECORD,
        &[
            ("{record.id, record.fine, record.vast}", "[9007199254740993,0.12345678901234567890,1e999999999999]"),
            (
                "{tostring(record.id), 'k' .. record.id, `{record.fine}`}",
                r#"["9007199254740993","k9007199254740993","0.12345678901234567890"]"#,
            ),
            ("{record.id == record.near, record.id > record.near, record.id == record.id}", "[false,true,true]"),
            (
                "{record.id == 9007199254740993, record.id == 9007199254740992, record.id == 0x20000000000001}",
                "[true,false,true]",
            ),
            ("{compare(record.id, 5), compare(record.price, '1.1'), compare(record.fine, 1)}", "[1,0,-1]"),
            (
                "{tonumber(record.id), tonumber(record.text), tonumber(' 12 ')}",
                "[9007199254740993,18446744073709551615,12]",
            ),
            (
                "{tonumber('ffffffffffffffff', 16), tonumber('0000000000000000012.5') + 1}",
                "[18446744073709551615,13.5]",
            ),
            ("record.id > 5", "!use `compare(a, b)`"),
            ("math.floor(record.id)", "!number expected"),
        ],
    );
}

#[test]
fn arithmetic_on_a_long_number_is_exact_or_an_error() {
    check_values(
        RECORD,
        &[
            ("{record.id + 2, 1 - record.id, -record.id}", "[9007199254740995,-9007199254740992,-9007199254740993]"),
            ("record.id * record.id", "81129638414606699710187514626049"),
            (
                "{record.id % 10 == 3, -record.id % 10, record.id // 1000, -record.id // 1000}",
                "[true,7,9007199254740,-9007199254741]",
            ),
            ("{record.id / 100, record.id - record.near == 1}", "[90071992547409.93,true]"),
            ("{exact('0.10') + 0.2, exact('1.00') * 3, exact(record.safe) * 1000}", "[0.30,3.00,9007199254740991000]"),
            ("record.id / 7", "!the quotient is not exact"),
            ("record.id % 0", "!division by zero"),
            ("record.id ^ 2", "!attempt to perform arithmetic"),
            ("record.id + 2 ^ 60", "!may have been rounded"),
            ("record.id + record.absent", "!expected a number, got nil"),
            ("record.vast + 1", "!at most 80 digits"),
        ],
    );
}

#[test]
fn a_computed_double_is_written_only_if_it_can_be_trusted() {
    check_values(
        RECORD,
        &[
            ("{record.safe - 1, 6 / 2, 12345678.5, record.sum == 0.1 + 0.2}", "[9007199254740990,3,12345678.5,true]"),
            ("record.safe + 2", "!beyond 2^53"),
            ("1 / 0", "!the number inf in `v`"),
            ("0 / 0", "!the number NaN in `v`"),
        ],
    );
}

#[test]
fn a_copied_decimal_keeps_its_spelling() {
    check_values(RECORD, &[("record.price", "1.10"), ("{fee = record.fee, count = 0}", r#"{"count":0,"fee":0.00}"#)]);
}

#[test]
fn only_numbers_in_the_code_become_exact() {
    check_values(
        "{}",
        &[
            (
                "{'9007199254740993', [=[9007199254740993]=], \"\\\"9007199254740993\"}",
                r#"["9007199254740993","9007199254740993","\"9007199254740993"]"#,
            ),
            (
                "`9007199254740993 {9_007_199_254_740_993} {#{1}} 9007199254740993`",
                r#""9007199254740993 9007199254740993 1 9007199254740993""#,
            ),
            ("--[[ it's ]] 9007199254740993 -- it's\n", "9007199254740993"),
            ("{n9007199254740993 = 0.50000000000000000000}", r#"{"n9007199254740993":0.5}"#),
        ],
    );
}
