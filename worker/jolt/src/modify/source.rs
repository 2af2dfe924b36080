//! Where a leaf of a modify gets its value.

use bstr::{BStr, ByteSlice};

use super::functions::{Function, Number};
use crate::SpecError;
use crate::notation::{Lookup, Segment, parse_lookup, parse_output_path};
use crate::scope::{Scope, check_path};
use crate::tree::Tree;

#[derive(Debug)]
pub(super) enum Source {
    Operand(Operand),
    /// Without operands, a function takes the value that is there.
    Call(Function, Vec<Operand>),
}

#[derive(Debug)]
pub(super) enum Operand {
    Constant(Tree),
    Number(Number),
    /// `@(level,path)`
    Input(Lookup),
    /// `^path`
    Context(Vec<Segment>),
}

impl Source {
    /// Leaves out what can never have a value, as Jolt passes over it.
    pub fn parse_all(value: &Tree, scope: &Scope) -> Result<Vec<Source>, SpecError> {
        let choices = match value {
            Tree::Array(choices) if !choices.is_empty() => choices,
            value => std::slice::from_ref(value),
        };
        let mut sources = Vec::new();
        for choice in choices {
            let source = match choice {
                Tree::Text(text) if text.starts_with(b"=") => parse_call(&text[1..])?,
                Tree::Text(text) if is_lookup(text) => Some(Source::Operand(Operand::parse(text)?)),
                constant => Some(Source::Operand(Operand::Constant(constant.clone()))),
            };
            sources.extend(source.filter(|source| source.operands().iter().all(|operand| operand.is_within(scope))));
        }
        Ok(sources)
    }

    /// Jolt squashes the nulls of the value that is there even where the operation would not write.
    pub fn edits_in_place(&self) -> bool {
        matches!(self, Source::Call(function, operands) if operands.is_empty() && function.squashes_nulls())
    }

    fn operands(&self) -> &[Operand] {
        match self {
            Source::Operand(operand) => std::slice::from_ref(operand),
            Source::Call(_, operands) => operands,
        }
    }
}

fn is_lookup(text: &[u8]) -> bool {
    matches!(text, [b'@' | b'^', ..])
}

fn parse_call(text: &[u8]) -> Result<Option<Source>, SpecError> {
    let Some((name, rest)) = text.split_once_str("(") else {
        return Ok(Function::named(text).map(|function| Source::Call(function, Vec::new())));
    };
    let Some(arguments) = rest.trim_ascii_end().strip_suffix(b")") else {
        return Err(SpecError::new(format!("the call `={}` does not end in `)`", BStr::new(text))));
    };
    let mut operands = split_arguments(arguments).map(Operand::parse).collect::<Result<Vec<_>, _>>()?;
    match Function::named(name) {
        Some(function) => Ok(Some(Source::Call(function, operands))),
        None if name.is_empty() => Ok(Some(Source::Operand(operands.swap_remove(0)))),
        None => Err(SpecError::new(format!("unknown function `{}`", BStr::new(name)))),
    }
}

/// At the commas outside quotes and parentheses. There is always one argument.
fn split_arguments(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (mut in_quotes, mut in_parentheses) = (false, false);
    let is_separator = move |&byte: &u8| {
        match byte {
            b'\'' => in_quotes = !in_quotes,
            b'(' | b')' if !in_quotes => in_parentheses = byte == b'(',
            _ => {}
        }
        byte == b',' && !in_quotes && !in_parentheses
    };
    text.split(is_separator).map(<[u8]>::trim_ascii)
}

impl Operand {
    fn parse(text: &[u8]) -> Result<Operand, SpecError> {
        Ok(match text {
            [b'@', ..] => Operand::Input(parse_lookup(text)?),
            [b'^', path @ ..] => Operand::Context(parse_output_path(path)?),
            [] => Operand::Constant(Tree::Null),
            [b'\'', quoted @ .., b'\''] => Operand::Constant(Tree::Text(quoted.to_vec())),
            _ if text.eq_ignore_ascii_case(b"true") => Operand::Constant(Tree::Bool(true)),
            _ if text.eq_ignore_ascii_case(b"false") => Operand::Constant(Tree::Bool(false)),
            _ => Number::parse(text).map_or_else(|| Operand::Constant(Tree::Text(text.to_vec())), Operand::Number),
        })
    }

    fn is_within(&self, scope: &Scope) -> bool {
        match self {
            Operand::Input(Lookup { level, path }) => *level < scope.len() && check_path(path, scope).is_ok(),
            Operand::Context(path) => check_path(path, scope).is_ok(),
            Operand::Constant(_) | Operand::Number(_) => true,
        }
    }
}
