//! The methods of `java.lang.Math`.

use Method::{Binary, Either, Exact, ExactBinary, Other, Unary};

use super::{Arguments, Compile, EvaluationError, Fallible, Function, Number, Outcome, Value, function, generator};
use crate::did_you_mean;

pub(super) static FUNCTIONS: &[Function] = &[
    function("math", 1..=2, call).compiling::<Method>(0),
    generator("math", 1..=1, |_, arguments| match &*arguments.text(0)? {
        b"random" => Ok(fastrand::f64().into()),
        _ => Err(arguments.fault(0, "must be `random` where there is no subject")),
    }),
];

#[derive(Clone, Copy)]
enum Method {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// `None` is an overflow or a division by zero.
    Exact(fn(i64) -> Option<i64>),
    ExactBinary(fn(i64, i64) -> Option<i64>),
    /// Whole if both sides are.
    Either(fn(i64, i64) -> i64, fn(f64, f64) -> f64),
    Other(fn(Number) -> Number),
}

static METHODS: &[(&str, Method)] = &[
    ("sin", Unary(f64::sin)),
    ("cos", Unary(f64::cos)),
    ("tan", Unary(f64::tan)),
    ("asin", Unary(f64::asin)),
    ("acos", Unary(f64::acos)),
    ("atan", Unary(f64::atan)),
    ("sinh", Unary(f64::sinh)),
    ("cosh", Unary(f64::cosh)),
    ("tanh", Unary(f64::tanh)),
    ("toRadians", Unary(f64::to_radians)),
    ("toDegrees", Unary(f64::to_degrees)),
    ("exp", Unary(f64::exp)),
    ("expm1", Unary(f64::exp_m1)),
    ("log", Unary(f64::ln)),
    ("log10", Unary(f64::log10)),
    ("log1p", Unary(f64::ln_1p)),
    ("sqrt", Unary(f64::sqrt)),
    ("cbrt", Unary(f64::cbrt)),
    ("ceil", Unary(f64::ceil)),
    ("floor", Unary(f64::floor)),
    ("rint", Unary(f64::round_ties_even)),
    ("signum", Unary(|x| if x == 0.0 { x } else { x.signum() })),
    ("nextUp", Unary(f64::next_up)),
    ("nextDown", Unary(f64::next_down)),
    ("ulp", Unary(|x| if x.is_infinite() { x.abs() } else { x.abs().next_up() - x.abs() })),
    ("pow", Binary(f64::powf)),
    ("atan2", Binary(f64::atan2)),
    ("hypot", Binary(f64::hypot)),
    ("copySign", Binary(f64::copysign)),
    ("scalb", Binary(|x, power| x * power.trunc().exp2())),
    ("nextAfter", Binary(|x, towards| towards.min(x.next_up()).max(x.next_down()))),
    ("IEEEremainder", Binary(ieee_remainder)),
    ("absExact", Exact(i64::checked_abs)),
    ("negateExact", Exact(i64::checked_neg)),
    ("incrementExact", Exact(|x| x.checked_add(1))),
    ("decrementExact", Exact(|x| x.checked_sub(1))),
    ("toIntExact", Exact(|x| i32::try_from(x).ok().map(i64::from))),
    ("addExact", ExactBinary(i64::checked_add)),
    ("subtractExact", ExactBinary(i64::checked_sub)),
    ("multiplyExact", ExactBinary(i64::checked_mul)),
    ("divideExact", ExactBinary(i64::checked_div)),
    ("multiplyHigh", ExactBinary(|x, y| Some(((i128::from(x) * i128::from(y)) >> 64) as i64))),
    ("floorDiv", ExactBinary(floor_div)),
    ("floorMod", ExactBinary(|x, y| Some(x.wrapping_sub(floor_div(x, y)?.wrapping_mul(y))))),
    ("ceilDiv", ExactBinary(|x, y| Some(floor_div(x, y)? + i64::from(x.wrapping_rem(y) != 0)))),
    ("max", Either(i64::max, |x, y| if x.is_nan() || x > y { x } else { y })),
    ("min", Either(i64::min, |x, y| if x.is_nan() || x < y { x } else { y })),
    ("abs", Other(abs)),
    ("round", Other(round)),
    ("getExponent", Other(|x| Number::Whole((x.decimal().abs().to_bits() >> 52) as i64 - 1023))),
];

fn abs(number: Number) -> Number {
    match number {
        Number::Whole(number) => Number::Whole(number.wrapping_abs()),
        Number::Decimal(number) => Number::Decimal(number.abs()),
    }
}

/// A half goes up.
fn round(number: Number) -> Number {
    let Number::Decimal(number) = number else { return number };
    Number::Whole(if number - number.floor() >= 0.5 { number.ceil() } else { number.floor() } as i64)
}

fn floor_div(x: i64, y: i64) -> Option<i64> {
    (y != 0).then(|| x.wrapping_div(y) - i64::from(x.wrapping_rem(y) != 0 && (x < 0) != (y < 0)))
}

fn ieee_remainder(x: f64, y: f64) -> f64 {
    // Taking out even multiples first is exact, and keeps the quotient small.
    let x = x % (2.0 * y);
    if y.is_infinite() { x } else { x - (x / y).round_ties_even() * y }
}

impl Compile for Method {
    fn compile(name: &str) -> Fallible<Method> {
        METHODS.iter().find(|(known, _)| *known == name).map(|&(_, method)| method).ok_or_else(|| {
            let name = format!("{name:.40}");
            let hint = did_you_mean(&name, METHODS.iter().map(|&(known, _)| known));
            EvaluationError(format!("unknown method of Math `{name}`{hint}"))
        })
    }
}

fn call<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    use Number::Whole;
    let (Some(x), y) = (subject.number()?, arguments.get(1)?.number()?) else { return Ok(Value::Null) };
    let exact = |result: Option<i64>| result.ok_or_else(|| EvaluationError::new("`math` overflows or divides by zero"));
    Ok(match (*arguments.compiled::<Method>(0)?, x, y) {
        (_, _, None) if arguments.count() == 2 => Value::Null,
        (Unary(method), x, None) => method(x.decimal()).into(),
        (Other(method), x, None) => method(x).into(),
        (Exact(method), Whole(x), None) => exact(method(x))?.into(),
        (ExactBinary(method), Whole(x), Some(Whole(y))) => exact(method(x, y))?.into(),
        (Either(method, _), Whole(x), Some(Whole(y))) => method(x, y).into(),
        (Binary(method) | Either(_, method), x, Some(y)) => method(x.decimal(), y.decimal()).into(),
        _ => return Err(arguments.fault(0, "names a method that takes other numbers")),
    })
}
