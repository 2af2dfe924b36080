//! Which directories a listing enters, and which files it takes.

mod dates;
mod glob;
mod pattern;
#[cfg(test)]
mod tests;

pub use dates::DatePartitions;
use jiff::Timestamp;
pub use pattern::Pattern;

const STAGING_DIRECTORIES: [&[u8]; 2] = [b"_temporary", b"_tmp"];
const UPLOAD_SUFFIXES: [&[u8]; 3] = [b".filepart", b".part", b"._COPYING_"];

/// It judges paths below the listed directory, whose parents have been entered.
#[derive(Debug, Default)]
pub struct Filter {
    /// Empty takes all.
    pub include: Vec<Pattern>,
    /// Applies to directories too.
    pub exclude: Vec<Pattern>,
    pub date_partitions: Option<DatePartitions>,
    pub min_size: Option<u64>,
    pub max_size: Option<u64>,
    /// Hidden are names that start with a dot, staging directories, and files with the suffix of an upload.
    pub takes_hidden: bool,
}

impl Filter {
    /// The look-back of the date partitions counts from `since`.
    pub fn enters(&self, directory: &[u8], since: Timestamp) -> bool {
        if directory.is_empty() {
            return true;
        }
        let name = last_name(directory);
        (self.takes_hidden || !(name.starts_with(b".") || STAGING_DIRECTORIES.contains(&name)))
            && (self.include.is_empty() || self.include.iter().any(|pattern| pattern.may_match_below(directory)))
            && !self.exclude.iter().any(|pattern| pattern.matches(directory) || pattern.matches_all_in(directory))
            && !self.date_partitions.as_ref().is_some_and(|partitions| partitions.prunes(directory, since))
    }

    pub fn takes(&self, file: &[u8], size: u64) -> bool {
        let name = last_name(file);
        (self.min_size.unwrap_or(0)..=self.max_size.unwrap_or(u64::MAX)).contains(&size)
            && (self.takes_hidden || !(name.starts_with(b".") || UPLOAD_SUFFIXES.iter().any(|end| name.ends_with(end))))
            && (self.include.is_empty() || self.include.iter().any(|pattern| pattern.matches(file)))
            && !self.exclude.iter().any(|pattern| pattern.matches(file))
    }
}

fn last_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)
}
