use std::path::PathBuf;
use std::time::Duration;

use weirline_crds::{Sftp, steps};
use weirline_expression::Expression;
use weirline_files::{DatePartitions, Filter, Pattern};
use weirline_record::Reader;

use super::{Action, Source, Transform};
use crate::scope::Scope;

#[derive(Debug)]
pub struct ListFiles {
    /// `None` is the local disk.
    pub service: Option<Sftp>,
    pub directory: String,
    pub filter: Filter,
    pub follows_links: bool,
    pub interval: Duration,
    pub settle_time: Option<Duration>,
    pub concurrency: usize,
    /// Its messages go straight to a `fetchFile`, and nowhere else.
    pub is_only_fetched: bool,
    /// That of its `fetchFile`.
    pub position_unit: String,
}

#[derive(Debug)]
pub struct FetchFile {
    /// The place of its `listFiles` among the steps.
    pub listing: usize,
    pub reader: Option<Reader>,
    /// The settings that decide how a file falls into messages.
    pub position_unit: String,
    pub after_delivery: Option<AfterDelivery>,
    pub max_bytes: usize,
    pub concurrency: usize,
}

#[derive(Debug)]
pub enum AfterDelivery {
    /// The fixed start of the directory, and the rest of it.
    MoveTo(PathBuf, Expression),
    Delete,
}

pub(super) fn list(step: &steps::ListFiles, scope: &mut Scope) -> Option<Action> {
    let service = step.service.as_deref().map_or(Some(None), |name| scope.sftp(name).map(Some));
    scope.require(&["directory"], !step.directory.is_empty(), "is empty");
    scope.require(&["directory"], !step.directory.contains("${"), "takes no expression; see `datePartitions`");
    let (include, exclude) = (patterns(scope, "include", &step.include), patterns(scope, "exclude", &step.exclude));
    let date_partitions = step.date_partitions.as_ref().map_or(Some(None), |dates| {
        scope.within(&["datePartitions"], |scope| {
            let zone = scope.time_zone(dates.time_zone.as_deref())?;
            scope.accept(&["format"], DatePartitions::parse(&dates.format, dates.look_back.0, zone)).map(Some)
        })
    });
    scope.require(&["maxSize"], step.max_size.is_none() || step.min_size <= step.max_size, "is less than minSize");
    let filter = Filter {
        include: include?,
        exclude: exclude?,
        date_partitions: date_partitions?,
        min_size: step.min_size.map(|size| size.0),
        max_size: step.max_size.map(|size| size.0),
        takes_hidden: step.include_hidden,
    };
    let list = ListFiles {
        service: service?,
        directory: step.directory.clone(),
        filter,
        follows_links: step.follow_links,
        interval: step.interval.map_or(Duration::from_secs(10), |interval| interval.0),
        settle_time: step.settle_time.map(|time| time.0),
        concurrency: step.concurrency.map_or(4, |count| count.get().into()),
        is_only_fetched: false,
        position_unit: String::new(),
    };
    Some(Action::Source(Source::ListFiles(Box::new(list)), None))
}

fn patterns(scope: &mut Scope, setting: &str, texts: &[String]) -> Option<Vec<Pattern>> {
    let parsed: Vec<_> = texts.iter().map(|text| scope.accept(&[setting], Pattern::parse(text))).collect();
    parsed.into_iter().collect()
}

pub(super) fn fetch(step: &steps::FetchFile, scope: &mut Scope) -> Option<Action> {
    let reader = scope.stream_reader(step.reader.as_ref());
    let after_delivery = match step.after_delivery.as_ref().map(|after| (&after.move_to, after.delete)) {
        Some((Some(_), true)) => {
            scope.accept(&["afterDelivery"], Err("only one of `moveTo`, `delete` can be given"))?
        }
        Some((Some(directory), false)) => {
            let (root, below_root) = scope.directory(&["afterDelivery", "moveTo"], directory)?;
            Some(AfterDelivery::MoveTo(root, below_root))
        }
        Some((None, true)) => Some(AfterDelivery::Delete),
        Some((None, false)) | None => None,
    };
    Some(Action::Transform(Transform::FetchFile(Box::new(FetchFile {
        listing: 0,
        reader: reader?,
        position_unit: serde_json::json!([step.reader, step.max_bytes]).to_string(),
        after_delivery,
        max_bytes: scope.bytes("maxBytes", step.max_bytes, 16 << 20),
        concurrency: step.concurrency.map_or(8, |count| count.get().into()),
    }))))
}
