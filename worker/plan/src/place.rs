//! Places in a flow, and what is wrong at them.

use std::fmt;

/// A path into the flow's JSON, such as `spec.steps[2].from[0]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place(pub(crate) Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Key(String),
    Index(usize),
}

impl Place {
    pub(crate) fn spec() -> Place {
        Place::default().key("spec")
    }

    pub(crate) fn key(&self, key: &str) -> Place {
        Place([&self.0[..], &[Part::Key(key.into())]].concat())
    }

    pub(crate) fn index(&self, index: usize) -> Place {
        Place([&self.0[..], &[Part::Index(index)]].concat())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, part)| match part {
            Part::Key(key) if depth == 0 => write!(out, "{key}"),
            Part::Key(key) => write!(out, ".{key}"),
            Part::Index(index) => write!(out, "[{index}]"),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub place: Place,
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.place.0.is_empty() {
            write!(out, "{}", self.cause)
        } else {
            write!(out, "{}: {}", self.place, self.cause)
        }
    }
}

#[derive(Default)]
pub(crate) struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn add(&mut self, place: &Place, cause: impl fmt::Display) {
        self.0.push(Problem { place: place.clone(), cause: cause.to_string() });
    }

    /// Notes the error, if it is one.
    pub fn accept<T>(&mut self, place: &Place, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|cause| self.add(place, cause)).ok()
    }

    pub fn any_within(&self, place: &Place) -> bool {
        self.0.iter().any(|problem| problem.place.0.starts_with(&place.0))
    }
}

/// The nearest known name if there is one, or else all of them.
pub(crate) fn hint<'a>(name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match (weirline_expression::did_you_mean(name, known.clone()), list(known)) {
        (nearest, all) if nearest.is_empty() && !all.is_empty() => format!(" (there is {all})"),
        (nearest, _) => nearest,
    }
}

pub(crate) fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
