//! The steps that work on a message's bytes.

use std::time::Duration;

use weirline_crds::steps::{self, CompressFormat, CompressMode};
use weirline_expression::{Expression, JsonPath};
use weirline_java::Regex;
use weirline_record::Codec;

use super::Transform;
use crate::scope::Scope;

#[derive(Debug)]
pub struct Replace {
    pub search: Search,
    /// Without one, the text stays.
    pub replacement: Option<Expression>,
    pub prepend: Option<Expression>,
    pub append: Option<Expression>,
    pub is_by_line: bool,
}

#[derive(Debug)]
pub enum Search {
    Regex(Regex),
    Literal(String),
    Everything,
}

#[derive(Debug)]
pub struct SplitText {
    pub max_lines: usize,
    pub max_bytes: usize,
    pub header_lines: usize,
}

#[derive(Debug)]
pub struct Merge {
    pub max_messages: usize,
    pub max_bytes: usize,
    pub max_age: Duration,
    pub by_attribute: Option<String>,
    pub header: String,
    pub demarcator: String,
    pub footer: String,
}

#[derive(Debug)]
pub enum Compress {
    Pack { codec: Codec, level: Option<u32> },
    Unpack { codec: Option<Codec>, max_bytes: usize },
}

pub(super) fn replace(step: &steps::ReplaceText, scope: &mut Scope) -> Option<Transform> {
    let [replacement, prepend, append] =
        [("replacement", &step.replacement), ("prepend", &step.prepend), ("append", &step.append)]
            .map(|(setting, text)| scope.optional(setting, text.as_deref(), Expression::parse));
    let search = match (scope.optional("regex", step.regex.as_deref(), Regex::parse)?, &step.literal) {
        (Some(_), Some(_)) => scope.accept(&[], Err("only one of `regex`, `literal` can be given"))?,
        (Some(regex), None) => Search::Regex(regex),
        (None, Some(text)) => {
            scope.require(&["literal"], !text.is_empty(), "is empty").map(|()| Search::Literal(text.clone()))?
        }
        (None, None) => Search::Everything,
    };
    let replace = Replace {
        search,
        replacement: replacement?,
        prepend: prepend?,
        append: append?,
        is_by_line: step.by_line != Some(false),
    };
    let only_adds = matches!(replace.search, Search::Everything) && (step.prepend.is_some() || step.append.is_some());
    scope.require(&[], replace.replacement.is_some() || only_adds, "`replacement` is missing")?;
    if let (Search::Regex(regex), Some(text)) =
        (&replace.search, replace.replacement.as_ref().and_then(Expression::as_constant))
    {
        scope.accept(&["replacement"], regex.check_replacement(text))?;
    }
    Some(Transform::ReplaceText(Box::new(replace)))
}

pub(super) fn split_json(step: &steps::SplitJson, scope: &mut Scope) -> Option<Transform> {
    scope.accept(&["path"], JsonPath::parse(&step.path)).map(Transform::SplitJson)
}

pub(super) fn split_text(step: &steps::SplitText, scope: &mut Scope) -> Option<Transform> {
    Some(Transform::SplitText(SplitText {
        max_lines: step
            .lines
            .map_or(if step.max_bytes.is_some() { usize::MAX } else { 1 }, |lines| lines.get() as usize),
        max_bytes: scope.bytes("maxBytes", step.max_bytes, usize::MAX),
        header_lines: step.header_lines.unwrap_or(0).into(),
    }))
}

pub(super) fn merge(step: &steps::MergeContent, scope: &mut Scope) -> Option<Transform> {
    let demarcator = step.demarcator.clone().unwrap_or("\n".into());
    scope.refuse_spelt_escapes("demarcator", &demarcator);
    Some(Transform::MergeContent(Merge {
        max_messages: step.max_messages.map_or(1000, |count| count.get() as usize),
        max_bytes: scope.bytes("maxBytes", step.max_bytes, 1 << 20),
        max_age: step.max_age.map_or(Duration::from_secs(1), |age| age.0),
        by_attribute: step.by_attribute.clone(),
        header: step.header.clone().unwrap_or_default(),
        demarcator,
        footer: step.footer.clone().unwrap_or_default(),
    }))
}

pub(super) fn compress(step: &steps::CompressContent, scope: &mut Scope) -> Option<Transform> {
    let codec = step.format.map(|format| match format {
        CompressFormat::Gzip => Codec::Gzip,
        CompressFormat::Deflate => Codec::Deflate,
        CompressFormat::Zstd => Codec::Zstd,
        CompressFormat::Bzip2 => Codec::Bzip2,
        CompressFormat::Xz => Codec::Xz,
        CompressFormat::Lz4 => Codec::Lz4,
        CompressFormat::Snappy => Codec::Snappy,
    });
    if step.mode == Some(CompressMode::Decompress) {
        scope.require(&["level"], step.level.is_none(), "is only for `mode: compress`");
        let max_bytes = scope.bytes("maxBytes", step.max_bytes, 32 << 20);
        return Some(Transform::CompressContent(Compress::Unpack { codec, max_bytes }));
    }
    scope.require(&["maxBytes"], step.max_bytes.is_none(), "is only for `mode: decompress`");
    let (codec, level) = (codec.unwrap_or(Codec::Gzip), step.level.map(u32::from));
    let fault = level.and_then(|level| match codec.levels() {
        Some(levels) if levels.contains(&level) => None,
        Some(levels) => Some(format!("must be {} to {}", levels.start(), levels.end())),
        None => Some("this format has no levels".into()),
    });
    scope.accept(&["level"], fault.map_or(Ok(Transform::CompressContent(Compress::Pack { codec, level })), Err))
}
