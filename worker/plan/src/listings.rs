//! Ties each `fetchFile` to its `listFiles`, whose ledger has one position and one state for a file.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use weirline_files::Pattern;

use crate::Step;
use crate::actions::{Action, AfterDelivery, ListFiles, Source, Transform};
use crate::place::{Place, Problems};

/// The steps must be whole, and form no cycle.
pub(crate) fn link(steps: &mut [Step], problems: &mut Problems) {
    let mut fetched = BTreeSet::new();
    for index in 0..steps.len() {
        if !matches!(steps[index].action, Action::Transform(Transform::FetchFile(_))) {
            continue;
        }
        let place = Place::spec().key("steps").index(index).key("fetchFile");
        let origins = Vec::from_iter(origins(steps, index));
        let readers = (0..steps.len()).filter(|&reader| steps[reader].inputs.iter().any(|it| it.step == origins[0]));
        let is_only_fetched = readers.eq([index]);
        let Ok([Step { action: Action::Transform(Transform::FetchFile(fetch)), .. }, origin]) =
            steps.get_disjoint_mut([index, origins[0]])
        else {
            unreachable!("a step is not its own origin");
        };
        let (Action::Source(Source::ListFiles(list), _), [listing]) = (&mut origin.action, &origins[..]) else {
            problems.add(&place, "must get its messages from one `listFiles`, with no merge or fetch between them");
            continue;
        };
        if !fetched.insert(*listing) {
            problems.add(&place, format!("`{}` has a `fetchFile` already", origin.name));
        }
        (fetch.listing, list.is_only_fetched) = (*listing, is_only_fetched);
        list.position_unit.clone_from(&fetch.position_unit);
        if let Some(AfterDelivery::MoveTo(root, _)) = &fetch.after_delivery {
            problems.accept(&place.key("afterDelivery").key("moveTo"), leave_out(list, root));
        }
    }
}

/// The steps in which the messages that come to this one are made.
fn origins(steps: &[Step], index: usize) -> BTreeSet<usize> {
    let (mut ports, mut seen, mut origins) = (steps[index].inputs.clone(), BTreeSet::new(), BTreeSet::new());
    while let Some(port) = ports.pop() {
        match steps[port.step].action {
            Action::Source(..) | Action::Transform(Transform::MergeContent(_) | Transform::FetchFile(_)) => {
                origins.insert(port.step);
            }
            _ if seen.insert(port.step) => ports.extend(&steps[port.step].inputs),
            _ => {}
        }
    }
    origins
}

/// A file that is moved within the tree would be delivered again and again.
fn leave_out(list: &mut ListFiles, destination: &Path) -> Result<(), String> {
    fn names(path: &Path) -> Vec<Component<'_>> {
        path.components().filter(|name| *name != Component::CurDir).collect()
    }
    let (directory, names) = (names(Path::new(&list.directory)), names(destination));
    let Some(inside) = names.strip_prefix(&directory[..]) else { return Ok(()) };
    match inside.first() {
        None => Err("must start with a fixed directory other than the one that is listed".into()),
        Some(Component::Normal(_)) => {
            let inside: Vec<_> = inside.iter().map(|name| name.as_os_str().to_string_lossy()).collect();
            list.filter.exclude.push(Pattern::literal(&inside.join("/"))?);
            Ok(())
        }
        Some(_) => Ok(()),
    }
}
