use super::parse;
use super::tree::{Attributes, Outcome, Term};
use super::value::Value;
use crate::syntax::{SyntaxError, parse_all};

/// A setting's text, with any number of `${...}` in it. It sees attributes only, never the environment.
#[derive(Clone, Debug)]
pub struct Expression {
    root: Term,
    inputs: Option<Vec<String>>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Expression, SyntaxError> {
        let root = parse_all(text, parse::template)?;
        let mut names = Vec::new();
        let inputs = collect_inputs(&root, &mut names).then_some(names);
        Ok(Expression { root, inputs })
    }

    pub fn evaluate<'a>(&'a self, attributes: &'a dyn Attributes) -> Outcome<'a> {
        self.root.evaluate(attributes)
    }

    /// The attributes that alone decide the result, so that messages which agree on them can share it.
    /// `None` if it must be evaluated for each message.
    pub fn inputs(&self) -> Option<&[String]> {
        self.inputs.as_deref()
    }

    /// The text, if it has no `${...}`.
    pub fn as_constant(&self) -> Option<&[u8]> {
        match &self.root {
            Term::Literal(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// Whether this can be read as true or false, which catches conditions such as `${status} == 'OK'`.
    pub fn is_condition(&self) -> bool {
        match &self.root {
            Term::Literal(value) => value.is_true() || value.text().eq_ignore_ascii_case(b"false"),
            Term::Attribute(_) => true,
            Term::Chain(_, calls) => calls.last().is_some_and(|call| call.function.may_be_boolean),
            Term::Joined(_) => false,
        }
    }
}

/// Returns false if something besides the attributes in `names` bears on the result.
fn collect_inputs(term: &Term, names: &mut Vec<String>) -> bool {
    match term {
        Term::Literal(_) => true,
        Term::Attribute(name) => {
            let Term::Literal(name) = &**name else { return false };
            let name = String::from_utf8_lossy(&name.text()).into_owned();
            if !names.contains(&name) {
                names.push(name);
            }
            true
        }
        Term::Joined(parts) => parts.iter().all(|part| collect_inputs(part, names)),
        Term::Chain(subject, calls) => {
            collect_inputs(subject, names)
                && calls.iter().all(|call| {
                    call.function.is_pure && call.arguments.iter().all(|argument| collect_inputs(argument, names))
                })
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn text_and_expressions_mix() {
        let attributes = BTreeMap::from([("a".to_string(), "b".to_string()), ("b".to_string(), "7".to_string())]);
        let cases = [
            ("x${a}y${missing}z", "xbyz"),
            ("$${a} $$${a} $$5 ${a", "${a} $b $$5 ${a"),
            ("${${a}}", "7"),
            ("${a:append('-${b:divide(2)}')}", "b-3"),
            ("${ b : plus( 0.5 ) # a comment\n }", "7.5"),
            ("${b:gt(3):and(${a:in('a', \"b\")}):ifElse('yes', 'no')}", "yes"),
            ("${PATH}", ""),
        ];
        for (text, expected) in cases {
            let expression = Expression::parse(text).unwrap();
            assert_eq!(expression.evaluate(&attributes).unwrap().text(), expected.as_bytes(), "{text}");
        }
    }

    #[test]
    fn inputs_are_known_only_when_they_decide_the_result() {
        let inputs = |text| Expression::parse(text).unwrap().inputs().map(<[String]>::to_vec);
        assert_eq!(inputs("${a:equals(${b})}${a}"), Some(vec!["a".into(), "b".into()]));
        assert_eq!(inputs("${${a}}"), None);
        assert_eq!(inputs("${a}-${nextInt()}"), None);
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        let deep = format!("{}a{}", "${".repeat(1000), "}".repeat(1000));
        let cases = [
            ("${a:equal('x')}", "unknown function `equal` (did you mean `equals`?) at character 5"),
            ("${a:equals()}", "`equals` takes 1 argument, not 0, at character 5"),
            ("${a:equals(x)}", "expected quoted text, a number or `${...}` at character 12"),
            ("${a:equals('x)}", "expected a closing quote at character 16"),
            ("${a == 'x'}", "expected `:` or `}` at character 5"),
            (&deep, "nested deeper than 64 levels at character 131"),
        ];
        for (text, expected) in cases {
            assert_eq!(Expression::parse(text).unwrap_err().to_string(), expected);
        }
    }
}
