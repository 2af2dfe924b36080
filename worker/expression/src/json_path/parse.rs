use std::cmp::Ordering;

use weirline_java::Regex;
use winnow::Parser;
use winnow::ascii::{Caseless, alpha0, digit1, multispace0};
use winnow::combinator::{alt, delimited, opt, peek, preceded, repeat, separated, terminated};
use winnow::token::{any, none_of, one_of, take_while};

use super::functions::FUNCTIONS;
use super::literal::{list, literal};
use super::tree::{Operand, Operator, Path, Step, Test};
use crate::syntax::{Input, Parsed, check_arity, did_you_mean, expect, nested, padded, quoted, refuse};

/// What ends a name, beside white space.
const NAME_ENDS: &str = ".[(";
const INNER_NAME_ENDS: &str = ".[(),<>=!~&|";

pub(super) fn whole_path(input: &mut Input) -> Parsed<Path> {
    multispace0(input)?;
    let has_root = opt(one_of(['$', '@'])).parse_next(input)?.is_some();
    let first = if has_root { None } else { Some(after_dot(input, NAME_ENDS)?) };
    let steps = steps(input, first, NAME_ENDS)?;
    multispace0(input)?;
    Ok(Path { is_relative: false, steps })
}

fn inner_path(input: &mut Input) -> Parsed<Path> {
    let is_relative = one_of(['$', '@']).parse_next(input)? == '@';
    Ok(Path { is_relative, steps: steps(input, None, INNER_NAME_ENDS)? })
}

fn steps(input: &mut Input, first: Option<Step>, name_ends: &'static str) -> Parsed<Vec<Step>> {
    let mut steps = Vec::from_iter(first);
    while let Some(step) =
        opt(alt((preceded('.', |input: &mut Input| after_dot(input, name_ends)), bracketed))).parse_next(input)?
    {
        steps.push(step);
    }
    let last = steps.last_mut().map(|last| if let Step::Scan(step) = last { step } else { last });
    if let Some(last) = last
        && let Step::Names(names) = last
    {
        *last = Step::Pick(std::mem::take(names));
    }
    // Only a path that starts with `..` hands its function all the matches at once.
    if let [Step::Scan(_), .., Step::Call(function, arguments)] = &steps[..]
        && arguments.is_empty()
    {
        let function = *function;
        steps.pop();
        return Ok(vec![Step::CallOnAll(function, steps)]);
    }
    Ok(steps)
}

fn after_dot(input: &mut Input, name_ends: &'static str) -> Parsed<Step> {
    let is_scan = opt('.').parse_next(input)?.is_some();
    let named = |input: &mut Input| name_or_call(input, name_ends);
    let step = expect("a name", alt((bracketed, '*'.value(Step::Members), named))).parse_next(input)?;
    Ok(if is_scan { Step::Scan(Box::new(step)) } else { step })
}

fn name_or_call(input: &mut Input, name_ends: &str) -> Parsed<Step> {
    let start = *input;
    let name = take_while(1.., |next: char| !next.is_whitespace() && !name_ends.contains(next)).parse_next(input)?;
    if opt('(').parse_next(input)?.is_none() {
        return Ok(Step::Name(name.to_string()));
    }
    let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) else {
        let hint = did_you_mean(name, FUNCTIONS.iter().map(|function| function.name));
        return refuse(&start, format!("unknown function `{name}`{hint}"));
    };
    let arguments = list(input, ')', operand)?;
    check_arity(&start, name, &function.arity, arguments.len())?;
    Ok(Step::Call(function, arguments))
}

fn bracketed(input: &mut Input) -> Parsed<Step> {
    let names = separated(1.., padded(quoted), ',').map(|mut names: Vec<String>| match names.len() {
        1 => Step::Name(names.remove(0)),
        _ => Step::Names(names),
    });
    let indexes = separated(1.., index, ',').map(|indexes: Vec<i64>| match indexes[..] {
        [index] => Step::Index(index),
        _ => Step::Indexes(indexes),
    });
    // Jayway reads a stride and takes no notice of it.
    let slice = (opt(index), ':', opt(index), opt((':', opt(index))))
        .verify_map(|(from, _, to, _)| from.or(to).map(|_| Step::Slice(from, to)));
    let filter = preceded(('?', multispace0), group).map(Step::Filter);
    let content = padded(alt(('*'.value(Step::Members), filter, names, slice, indexes)));
    delimited('[', expect("an index, a quoted name, `*` or a filter", content), expect("`]`", ']')).parse_next(input)
}

fn index(input: &mut Input) -> Parsed<i64> {
    padded((opt('-'), digit1).take().parse_to::<i32>()).map(i64::from).parse_next(input)
}

fn group(input: &mut Input) -> Parsed<Test> {
    let all = separated(1.., padded(test), "&&").map(Test::All);
    let either = separated(1.., all, "||").map(Test::Any);
    '('.parse_next(input)?;
    nested(input, |input| terminated(either, expect("an operator or `)`", ')')).parse_next(input))
}

fn test(input: &mut Input) -> Parsed<Test> {
    if opt(('!', multispace0)).parse_next(input)?.is_some() {
        return nested(input, test).map(|test| Test::Not(Box::new(test)));
    }
    alt((group, comparison)).parse_next(input)
}

fn comparison(input: &mut Input) -> Parsed<Test> {
    if let Some(regex) = opt(regex).parse_next(input)? {
        expect("`=~`", padded("=~")).parse_next(input)?;
        return Ok(Test::Matches(operand(input)?, regex));
    }
    let left = operand(input)?;
    if opt(padded("=~")).parse_next(input)?.is_some() {
        return Ok(Test::Matches(left, expect("a regular expression between slashes", regex).parse_next(input)?));
    }
    match (opt(padded(operator)).parse_next(input)?, left) {
        (Some(operator), left) => Ok(Test::Compare(left, operator, operand(input)?)),
        (None, Operand::Path(path)) => Ok(Test::Exists(path)),
        (None, Operand::Literal(_)) => refuse(input, "expected an operator"),
    }
}

fn regex(input: &mut Input) -> Parsed<Regex> {
    let start = *input;
    let pattern = repeat::<_, _, (), _, _>(0.., alt((preceded('\\', any), none_of('/')))).take();
    let pattern = delimited('/', pattern, expect("a closing `/`", '/')).parse_next(input)?;
    // Jayway ignores a flag that Java lacks, such as JavaScript's `g`.
    let flags = alpha0(input)?.replace(|flag| !"dimsuxU".contains(flag), "");
    let pattern = if flags.is_empty() { pattern.to_string() } else { format!("(?{flags}){pattern}") };
    Regex::parse(&pattern).or_else(|error| refuse(&start, error.to_string()))
}

fn operator(input: &mut Input) -> Parsed<Operator> {
    let sign = alt((
        "===".value(Operator::Same),
        "!==".value(Operator::NotSame),
        "==".value(Operator::Equal),
        "!=".value(Operator::NotEqual),
        "<=".value(Operator::Ordered(Ordering::is_le)),
        ">=".value(Operator::Ordered(Ordering::is_ge)),
        '<'.value(Operator::Ordered(Ordering::is_lt)),
        '>'.value(Operator::Ordered(Ordering::is_gt)),
    ));
    let word = alt((
        Caseless("in").value(Operator::In),
        Caseless("nin").value(Operator::NotIn),
        Caseless("subsetof").value(Operator::SubsetOf),
        Caseless("anyof").value(Operator::AnyOf),
        Caseless("noneof").value(Operator::NoneOf),
        Caseless("contains").value(Operator::Contains),
        Caseless("size").value(Operator::Size),
        Caseless("empty").value(Operator::Empty),
    ));
    alt((sign, terminated(word, peek(one_of(|next: char| !next.is_alphanumeric()))))).parse_next(input)
}

fn operand(input: &mut Input) -> Parsed<Operand> {
    alt((inner_path.map(Operand::Path), literal.map(|literal| Operand::Literal(Box::new(literal))))).parse_next(input)
}
