use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fancy_regex::{BytesMode, Input, RegexBuilder, RuntimeError};

use super::haystack::Haystack;
use super::replacement::{self, Piece};
use super::translate::{Form, Translation, translate};
use crate::{Error, excerpt};

const MAX_OUTPUT_BYTES: usize = 256 << 20;
const MAX_PROGRAM_BYTES: usize = 32 << 20;
/// The engine counts each place that it tries, so this must allow for long texts. [`Haystack`] has the tighter limit.
const MAX_BACKTRACKS: usize = 300_000_000;

/// A `java.util.regex.Pattern`. A byte that is not UTF-8 matches as U+FFFD does. A search that takes too long fails.
#[derive(Clone)]
pub struct Regex(Arc<Compiled>);

struct Compiled {
    source: String,
    plain: Translation,
    /// By [`Form`] and [`Search`]. Most patterns only ever need one or two.
    engines: [[OnceLock<Result<fancy_regex::Regex, Error>>; 3]; 3],
}

#[derive(Clone, Copy)]
enum Search {
    Anywhere,
    Whole,
    /// After an empty match, where `\G` stays put and the search moves on.
    Beyond,
}

impl fmt::Debug for Regex {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Regex").field(&self.0.source).finish()
    }
}

fn faulty(pattern: &str, cause: impl fmt::Display) -> Error {
    Error(format!("the regex {} is faulty: {cause}", excerpt(pattern.as_bytes())))
}

impl Regex {
    pub fn parse(pattern: &str) -> Result<Regex, Error> {
        let plain = translate(pattern, Form::Plain).map_err(|cause| faulty(pattern, cause))?;
        let regex = Regex(Arc::new(Compiled { source: pattern.into(), plain, engines: Default::default() }));
        regex.engine(Form::Plain, Search::Anywhere)?;
        Ok(regex)
    }

    /// Group 0, the whole match, comes first.
    pub fn group_names(&self) -> Vec<Option<String>> {
        self.0.plain.group_names.clone()
    }

    /// Whether the whole of `text` matches.
    pub fn matches(&self, text: &[u8]) -> Result<bool, Error> {
        self.test(text, Search::Whole)
    }

    pub fn finds(&self, text: &[u8]) -> Result<bool, Error> {
        self.test(text, Search::Anywhere)
    }

    /// The place of each group. `None` for one that took no part.
    pub fn first_match(&self, text: &[u8]) -> Result<Option<Vec<Option<Range<usize>>>>, Error> {
        let mut first = None;
        self.each_match::<Error>(text, 1, true, |groups| {
            first = Some(groups.to_vec());
            Ok(())
        })?;
        Ok(first)
    }

    /// Appends `text` with its first `limit` matches replaced. As in Java, a faulty replacement is an error only if
    /// something matches.
    pub fn replace(&self, text: &[u8], replacement: &[u8], limit: usize, out: &mut Vec<u8>) -> Result<(), Error> {
        self.replace_within(text, replacement, limit, MAX_OUTPUT_BYTES, out)
    }

    /// [`Regex::replace`], which fails rather than append more than `max_bytes`.
    pub fn replace_within(
        &self,
        text: &[u8],
        replacement: &[u8],
        limit: usize,
        max_bytes: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let pieces = replacement::parse(replacement, &self.0.plain.group_names);
        let needs_groups = pieces.iter().flatten().any(|piece| matches!(piece, Piece::Group(1..)));
        let (mut room, mut copied) = (max_bytes, 0);
        let mut append = |bytes: &[u8], least_cost: usize| -> Result<(), Error> {
            let too_long = || Error(format!("the replaced text is longer than {max_bytes} bytes"));
            room = room.checked_sub(bytes.len().max(least_cost)).ok_or_else(too_long)?;
            out.extend_from_slice(bytes);
            Ok(())
        };
        self.each_match::<Error>(text, limit, needs_groups, |groups| {
            let whole = groups[0].clone().unwrap_or_default();
            append(&text[copied..whole.start], 0)?;
            copied = whole.end;
            // An empty group costs a byte too, which bounds the time.
            pieces.as_ref().map_err(Error::clone)?.iter().try_for_each(|piece| match *piece {
                Piece::Text(bytes) => append(bytes, 0),
                Piece::Group(group) => append(&text[groups[group].clone().unwrap_or_default()], 1),
            })
        })?;
        append(&text[copied..], 0)
    }

    /// Gives `visit` the groups of each match.
    pub fn for_each_match<E: From<Error>>(
        &self,
        text: &[u8],
        visit: impl FnMut(&[Option<Range<usize>>]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_match(text, usize::MAX, true, visit)
    }

    /// Appends the replacement for one match.
    pub fn expand(
        &self,
        replacement: &[u8],
        text: &[u8],
        groups: &[Option<Range<usize>>],
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        for piece in replacement::parse(replacement, &self.0.plain.group_names)? {
            out.extend_from_slice(match piece {
                Piece::Text(bytes) => bytes,
                Piece::Group(group) => &text[groups[group].clone().unwrap_or_default()],
            });
        }
        Ok(())
    }

    pub fn check_replacement(&self, replacement: &[u8]) -> Result<(), Error> {
        replacement::parse(replacement, &self.0.plain.group_names).map(drop)
    }

    /// As `String.split`, which drops empty pieces at the end.
    pub fn split<'t>(&self, text: &'t [u8]) -> Result<Vec<&'t [u8]>, Error> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        self.each_match::<Error>(text, usize::MAX, false, |groups| {
            if let Some(delimiter) = groups[0].as_ref().filter(|delimiter| delimiter.end > 0) {
                pieces.push(&text[start..delimiter.start]);
                start = delimiter.end;
            }
            Ok(())
        })?;
        pieces.push(&text[start..]);
        while !text.is_empty() && pieces.pop_if(|piece| piece.is_empty()).is_some() {}
        Ok(pieces)
    }

    fn test(&self, text: &[u8], search: Search) -> Result<bool, Error> {
        let haystack = Haystack::new(text);
        self.run(&haystack, &mut self.form(&haystack), search, |engine| engine.is_match(&haystack))
    }

    /// `visit` always gets group 0, and the others if `needs_groups`.
    fn each_match<E: From<Error>>(
        &self,
        text: &[u8],
        limit: usize,
        needs_groups: bool,
        mut visit: impl FnMut(&[Option<Range<usize>>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let haystack = Haystack::new(text);
        let mut form = self.form(&haystack);
        let (mut start, mut search) = (0, Search::Anywhere);
        let mut groups = vec![None; if needs_groups { self.0.plain.group_names.len() } else { 1 }];
        for _ in 0..limit {
            let whole = if needs_groups {
                let ask = |engine: &fancy_regex::Regex| engine.captures_from_pos(&haystack, start);
                self.run(&haystack, &mut form, search, ask)?.and_then(|captures| {
                    for (index, group) in groups.iter_mut().enumerate() {
                        *group =
                            captures.get(index).filter(|it| it.start <= it.end).map(|range| haystack.original(range));
                    }
                    captures.get(0)
                })
            } else {
                self.run(&haystack, &mut form, search, |engine| engine.find_from_pos(&haystack, start))?
            };
            let Some(whole) = whole else { break };
            groups[0] = Some(haystack.original(whole.clone()));
            visit(&groups)?;
            (start, search) = match whole.is_empty() {
                false => (whole.end, Search::Anywhere),
                true if whole.end == haystack.len() => break,
                true if self.0.plain.continues => (whole.end, Search::Beyond),
                true => (haystack.advance_position(whole.end), Search::Anywhere),
            };
        }
        Ok(())
    }

    fn form(&self, haystack: &Haystack) -> Form {
        if self.0.plain.is_plain(&haystack.text) { Form::Plain } else { Form::Exact }
    }

    /// Changes `form` if that one runs out of room.
    fn run<T>(
        &self,
        haystack: &Haystack,
        form: &mut Form,
        search: Search,
        ask: impl Fn(&fancy_regex::Regex) -> fancy_regex::Result<T>,
    ) -> Result<T, Error> {
        let mut answer = ask(self.engine(*form, search)?);
        if matches!(answer, Err(fancy_regex::Error::RuntimeError(RuntimeError::StackOverflow))) {
            *form = Form::Striding;
            answer = self.engine(*form, search).map_or(answer, ask);
        }
        answer.ok().filter(|_| !haystack.is_spent()).ok_or_else(|| {
            Error(format!("the regex {} backtracks too much on this text", excerpt(self.0.source.as_bytes())))
        })
    }

    fn engine(&self, form: Form, search: Search) -> Result<&fancy_regex::Regex, Error> {
        let source = &self.0.source;
        let build = || {
            let pattern = translate(source, form).map_err(|cause| faulty(source, cause))?.pattern;
            let mut pattern = match search {
                Search::Anywhere => pattern,
                Search::Whole => format!(r"\A(?:{pattern})\z"),
                Search::Beyond => format!(r"(?!\G)(?:{pattern})"),
            };
            if self.0.plain.continues {
                // Outside an alternation, the engine gives up at the first `\G` that fails, even in a look-behind.
                pattern += r"|[^\s\S]";
            }
            RegexBuilder::new(&pattern)
                .bytes_mode(BytesMode::Unicode)
                .backtrack_limit(MAX_BACKTRACKS)
                .delegate_size_limit(MAX_PROGRAM_BYTES)
                .build()
                .map_err(|error| faulty(source, error.to_string().to_lowercase()))
        };
        self.0.engines[form as usize][search as usize].get_or_init(build).as_ref().map_err(Error::clone)
    }
}
