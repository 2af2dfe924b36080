//! The functions that a path may end with.

use std::ops::RangeInclusive;

use bstr::ByteSlice;
use weirline_record::{Arena, Value};

use crate::fields::{Budget, Outcome, fail, members};

pub(super) struct Call<'a> {
    pub arena: &'a mut Arena,
    pub budget: &'a mut Budget,
    pub subject: Value,
    pub arguments: &'a [Value],
}

#[derive(Debug)]
pub(super) struct Function {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    pub apply: fn(Call) -> Outcome<Value>,
}

const fn function(name: &'static str, arity: RangeInclusive<usize>, apply: fn(Call) -> Outcome<Value>) -> Function {
    Function { name, arity, apply }
}

const ANY: RangeInclusive<usize> = 0..=usize::MAX;

pub(super) static FUNCTIONS: &[Function] = &[
    function("length", 0..=1, length),
    function("size", 0..=1, length),
    function("min", ANY, |call| aggregate(call, |numbers| numbers.iter().copied().fold(f64::INFINITY, f64::min))),
    function("max", ANY, |call| aggregate(call, |numbers| numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max))),
    function("sum", ANY, |call| aggregate(call, |numbers| numbers.iter().sum())),
    function("avg", ANY, |call| aggregate(call, |numbers| numbers.iter().sum::<f64>() / numbers.len() as f64)),
    function("stddev", ANY, |call| aggregate(call, standard_deviation)),
    function("keys", 0..=0, keys),
    function("first", 0..=0, |call| item(call, 0)),
    function("last", 0..=0, |call| item(call, -1)),
    function("index", 1..=1, |call| match call.arena.to_text(call.arguments[0]).to_str_lossy().parse() {
        Ok(index) => item(call, index),
        Err(_) => fail("`index` needs a whole number"),
    }),
    function("concat", ANY, concat),
    function("append", ANY, append),
];

/// A negative index counts from the end.
pub(super) fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok().filter(|&place| place < length)
}

impl Call<'_> {
    /// The items of the subject, if it is an array.
    fn items(&self) -> &[Value] {
        if let Value::Array(array) = self.subject { self.arena.items(array) } else { &[] }
    }

    /// The subject's items that are `wanted`, and then the arguments, with each array taken apart.
    fn inputs(&mut self, wanted: fn(Value) -> bool) -> Outcome<Vec<Value>> {
        let mut inputs: Vec<Value> = self.items().iter().copied().filter(|&item| wanted(item)).collect();
        self.budget.spend(self.items().len())?;
        for &argument in self.arguments {
            match argument {
                Value::Array(array) => inputs.extend(self.arena.items(array)),
                _ => inputs.push(argument),
            }
            Budget::check_count(inputs.len())?;
        }
        inputs.iter().try_for_each(|&input| self.budget.read_whole(self.arena, input, 0))?;
        Ok(inputs)
    }
}

fn length(call: Call) -> Outcome<Value> {
    let measured = call.arguments.first().copied().unwrap_or(call.subject);
    Ok(if measured.is_container() { Value::Long(members(call.arena, measured).len() as i64) } else { Value::Null })
}

fn aggregate(mut call: Call, combine: fn(&[f64]) -> f64) -> Outcome<Value> {
    let inputs = call.inputs(Value::is_number)?.into_iter().filter(|input| input.is_number());
    let numbers: Vec<f64> = inputs.filter_map(|input| call.arena.to_text(input).to_str().ok()?.parse().ok()).collect();
    if numbers.is_empty() {
        return fail("there are no numbers to aggregate");
    }
    Ok(Value::Double(combine(&numbers)))
}

/// Of the population, by the formula that gives Jayway's last digits.
fn standard_deviation(numbers: &[f64]) -> f64 {
    let (count, sum) = (numbers.len() as f64, numbers.iter().sum::<f64>());
    let squares: f64 = numbers.iter().map(|number| number * number).sum();
    (squares / count - sum * sum / count / count).max(0.0).sqrt()
}

fn keys(call: Call) -> Outcome<Value> {
    let Value::Object(object) = call.subject else { return Ok(Value::Null) };
    let keys: Vec<Value> = call.arena.keys(object.shape()).iter().copied().map(Value::Text).collect();
    call.budget.array(call.arena, &keys)
}

fn item(call: Call, index: i64) -> Outcome<Value> {
    match position(index, call.items().len()) {
        Some(place) => Ok(call.items()[place]),
        None => fail(format!("there is no item {index} in {}", call.subject.kind())),
    }
}

fn concat(mut call: Call) -> Outcome<Value> {
    let mut text = Vec::new();
    for input in call.inputs(|item| matches!(item, Value::Text(_)))? {
        call.arena.write_text(input, &mut text);
        call.budget.check_length(text.len())?;
    }
    call.budget.store(call.arena, &text).map(Value::Text)
}

fn append(call: Call) -> Outcome<Value> {
    let Value::Array(_) = call.subject else { return Ok(call.subject) };
    let items = [call.items(), call.arguments].concat();
    call.budget.array(call.arena, &items)
}
