use std::fmt;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::glob;

const MAX_AUTOMATON_BYTES: usize = 2 << 20;

/// A glob or a regular expression over a whole path. A byte that is not UTF-8 counts as the character U+FFFD.
pub struct Pattern {
    source: String,
    automaton: DFA,
    /// The pool never waits for a lock.
    caches: Pool<Cache, Box<dyn Fn() -> Cache + Send + Sync>>,
    ends_in_wildcard: bool,
}

impl Pattern {
    /// A glob, in which `*`, `?` and `[..]` stay within a name, `**` spans names, and `{a,b}` is either. One without a
    /// `/` matches at any depth. After the prefix `regex:` comes a regular expression instead.
    pub fn parse(source: &str) -> Result<Pattern, String> {
        Pattern::compile(source).map_err(|cause| format!("the pattern `{source}` is faulty: {cause}"))
    }

    /// Matches this one path.
    pub fn literal(path: &str) -> Result<Pattern, String> {
        Pattern::parse(&format!("regex:{}", regex_syntax::escape(path)))
    }

    fn compile(source: &str) -> Result<Pattern, String> {
        let regex = source.strip_prefix("regex:").map_or_else(|| glob::to_regex(source), |regex| Ok(regex.into()))?;
        let parsed = ParserBuilder::new().dot_matches_new_line(true).build().parse(&regex);
        let syntax = parsed.map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            error => error.to_string(),
        })?;
        if syntax.properties().look_set().contains_word_unicode() {
            return Err(r"write a word boundary as `(?-u:\b)`".into());
        }
        let ends_in_wildcard = ends_in_wildcard(&syntax);
        let limits = thompson::Config::new().which_captures(WhichCaptures::None);
        let states = thompson::Compiler::new()
            .configure(limits.nfa_size_limit(Some(MAX_AUTOMATON_BYTES)))
            .build_from_hir(&Hir::concat(vec![syntax, Hir::look(Look::End)]))
            .map_err(|error| error.to_string())?;
        let automaton = DFA::builder()
            .configure(DFA::config().match_kind(MatchKind::All).skip_cache_capacity_check(true))
            .build_from_nfa(states)
            .map_err(|error| error.to_string())?;
        let template = automaton.clone();
        let caches = Pool::new(Box::new(move || template.create_cache()) as _);
        Ok(Pattern { source: source.into(), automaton, caches, ends_in_wildcard })
    }

    pub(super) fn matches(&self, path: &[u8]) -> bool {
        self.matches_with(path, b"")
    }

    /// Whether it is certain to match every entry of the directory.
    pub(super) fn matches_all_in(&self, directory: &[u8]) -> bool {
        self.ends_in_wildcard && self.matches_with(directory, b"/")
    }

    pub(super) fn may_match_below(&self, directory: &[u8]) -> bool {
        self.walk(&mut self.caches.get(), directory, b"/").is_some()
    }

    fn matches_with(&self, path: &[u8], suffix: &[u8]) -> bool {
        let cache = &mut self.caches.get();
        let state = self.walk(cache, path, suffix);
        state.is_some_and(|state| self.automaton.next_eoi_state(cache, state).is_ok_and(|end| end.is_match()))
    }

    /// `None` once nothing that follows could match. The automaton has no quit bytes and no limit on clearing its
    /// cache, so it does not fail.
    fn walk(&self, cache: &mut Cache, path: &[u8], suffix: &[u8]) -> Option<LazyStateID> {
        let mut state = self.automaton.start_state(cache, &start::Config::new().anchored(Anchored::Yes)).ok()?;
        let mut feed = |bytes: &[u8]| {
            for &byte in bytes {
                state = self.automaton.next_state(cache, state, byte).ok().filter(|next| !next.is_dead())?;
            }
            Some(())
        };
        for chunk in path.utf8_chunks() {
            feed(chunk.valid().as_bytes())?;
            chunk.invalid().iter().try_for_each(|_| feed("\u{FFFD}".as_bytes()))?;
        }
        feed(suffix)?;
        Some(state)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.source.fmt(formatter)
    }
}

/// Whether a match stays one when any name is appended.
fn ends_in_wildcard(syntax: &Hir) -> bool {
    match syntax.kind() {
        HirKind::Capture(group) => ends_in_wildcard(&group.sub),
        HirKind::Alternation(choices) => choices.iter().all(ends_in_wildcard),
        HirKind::Concat(parts) => {
            parts.iter().rfind(|part| part.kind() != &HirKind::Look(Look::End)).is_some_and(ends_in_wildcard)
        }
        HirKind::Repetition(repeated) if repeated.max.is_none() => match repeated.sub.kind() {
            HirKind::Class(Class::Unicode(class)) => {
                let mut left_out = class.clone();
                left_out.negate();
                left_out.iter().all(|range| (range.start(), range.end()) == ('/', '/'))
            }
            _ => false,
        },
        _ => false,
    }
}
