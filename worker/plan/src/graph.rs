//! Links the steps, and makes sure that every message has somewhere to go.

use weirline_crds as crds;

use crate::actions::{Action, Outline, Role, Transform};
use crate::compile::Entry;
use crate::place::{Problems, hint, list};
use crate::{FAILURE, Port, RegistryUse, Step, Unread};

pub(crate) const NAME_RULE: &str = "a name has 1 to 63 letters, digits, `-` and `_`";

/// A step's name is also a directory's.
pub(crate) fn is_name(name: &str) -> bool {
    (1..64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

struct Linker<'a> {
    entries: &'a [Entry<crds::Step>],
    outlines: Vec<Option<Outline<'a>>>,
    problems: &'a mut Problems,
    /// False once an input could not be resolved. An output that seems unread may then be the one that it meant.
    knows_all_inputs: bool,
}

/// The result is whole only if there are no problems.
pub(crate) fn link(
    entries: &[Entry<crds::Step>],
    actions: Vec<Option<(Action, Vec<RegistryUse>)>>,
    problems: &mut Problems,
) -> Vec<Step> {
    let outlines = entries.iter().map(|entry| Some(Outline::of(&entry.parsed.as_ref()?.kind))).collect();
    let knows_all_inputs = entries.iter().all(|entry| entry.parsed.is_some());
    let mut linker = Linker { entries, outlines, problems, knows_all_inputs };
    let inputs: Vec<Vec<Port>> = (0..entries.len()).map(|index| linker.inputs(index)).collect();
    linker.refuse_cycles(&inputs);
    let steps = actions.into_iter().enumerate().filter_map(|(index, action)| {
        let step = entries[index].parsed.as_ref()?;
        linker.check_settings(index, step);
        let outputs = linker.outputs(index, step, &inputs);
        let (action, registry_uses) = action?;
        let waits = matches!(action, Action::Sink(_) | Action::Transform(Transform::InvokeHttp(_)));
        if step.retry.is_some() && !waits && (registry_uses.is_empty() || matches!(action, Action::Source(..))) {
            let rule = "only a sink, or a later step that asks a server, can give up on an outage";
            linker.problems.add(&entries[index].place.key("retry"), rule);
        }
        Some(Step {
            name: step.name.clone(),
            renamed_from: step.renamed_from.clone(),
            action,
            registry_uses,
            inputs: inputs[index].clone(),
            outputs,
            retry: step.retry.clone(),
        })
    });
    steps.collect()
}

impl<'a> Linker<'a> {
    fn output_names(&self, index: usize) -> Vec<&'a str> {
        self.outlines[index].iter().flat_map(|outline| [FAILURE].into_iter().chain(outline.outputs.clone())).collect()
    }

    fn role(&self, index: usize) -> Option<Role> {
        self.outlines[index].as_ref().map(|outline| outline.role)
    }

    fn check_settings(&mut self, index: usize, step: &crds::Step) {
        let place = &self.entries[index].place;
        if !is_name(&step.name) {
            self.problems.add(&place.key("name"), NAME_RULE);
        }
        if let Some(old) = &step.renamed_from {
            let earlier = self.entries[..index].iter().filter_map(|entry| entry.parsed.as_ref()?.renamed_from.as_ref());
            let is_taken = self.entries.iter().map(|entry| &entry.name).chain(earlier).any(|name| name == old);
            if !is_name(old) {
                self.problems.add(&place.key("renamedFrom"), NAME_RULE);
            } else if is_taken {
                self.problems.add(&place.key("renamedFrom"), format!("another step has the name `{old}`, or had it"));
            }
        }
        let claim_of = |index: usize| self.outlines[index].as_ref()?.claims.as_ref();
        if let Some(claim) = claim_of(index)
            && let Some(rival) = (0..index).find(|&earlier| claim_of(earlier) == Some(claim))
        {
            self.problems.add(place, format!("the step `{}` has {claim} already", self.entries[rival].name));
        }
    }

    fn inputs(&mut self, index: usize) -> Vec<Port> {
        let Entry { parsed: Some(step), place, .. } = &self.entries[index] else { return Vec::new() };
        let from = place.key("from");
        let wanted = match (self.role(index), &step.from) {
            (Some(Role::Source), None) => Vec::new(),
            (Some(Role::Source), Some(_)) => vec![(from, Err("a source takes no input".to_string()))],
            (_, None) if index == 0 => vec![(from, Err("the first step must be a source, or have `from`".to_string()))],
            (_, None) => vec![(from, self.port(index - 1, None))],
            (_, Some(names)) => names.iter().enumerate().map(|(i, name)| (from.index(i), self.resolve(name))).collect(),
        };
        let mut inputs = Vec::new();
        for (place, port) in wanted {
            match self.problems.accept(&place, port).flatten() {
                Some(port) if inputs.contains(&port) => self.problems.add(&place, "this input is listed twice"),
                Some(port) => inputs.push(port),
                None => self.knows_all_inputs = false,
            }
        }
        inputs
    }

    fn resolve(&self, reference: &str) -> Result<Option<Port>, String> {
        let (name, output) = reference.split_once('.').map_or((reference, None), |(name, output)| (name, Some(output)));
        let names = self.entries.iter().map(|entry| entry.name.as_str());
        match names.clone().position(|known| known == name) {
            Some(step) => self.port(step, output),
            None => Err(format!("unknown step `{name}`{}", hint(name, names))),
        }
    }

    /// `None` if that step's outputs are not known.
    fn port(&self, step: usize, wanted: Option<&str>) -> Result<Option<Port>, String> {
        let (name, outputs) = (&self.entries[step].name, self.output_names(step));
        let main = self.outlines[step].as_ref().map(|outline| outline.main);
        match (outputs.iter().position(|output| Some(*output) == wanted.or(main)), wanted) {
            (Some(output), _) => Ok(Some(Port { step, output })),
            _ if outputs.is_empty() => Ok(None),
            (None, Some(wanted)) => Err(format!("`{name}` has no output `{wanted}`{}", hint(wanted, outputs))),
            (None, None) => {
                let choices: Vec<String> = outputs[1..].iter().map(|output| format!("{name}.{output}")).collect();
                Err(format!("`{name}` has no main output; choose among {}", list(choices.iter().map(String::as_str))))
            }
        }
    }

    fn outputs(&mut self, index: usize, step: &crds::Step, inputs: &[Vec<Port>]) -> Vec<(String, Unread)> {
        let (names, place) = (self.output_names(index), &self.entries[index].place);
        let mut knows_all_uses = self.knows_all_inputs;
        for (at, dropped) in step.drop_outputs.iter().enumerate().filter(|(_, name)| !names.contains(&name.as_str())) {
            let hint = hint(dropped, names.clone());
            self.problems.add(&place.key("dropOutputs").index(at), format!("there is no output `{dropped}`{hint}"));
            knows_all_uses = false;
        }
        let outputs = names.iter().enumerate().map(|(output, &name)| {
            let is_read = inputs.iter().flatten().any(|port| *port == Port { step: index, output });
            let unread = match self.role(index) {
                _ if step.drop_outputs.iter().any(|dropped| dropped == name) => Unread::Dropped,
                _ if name == FAILURE => Unread::DeadLetters,
                Some(Role::Sink) => Unread::Delivered,
                _ => Unread::Refused,
            };
            if is_read && unread == Unread::Dropped {
                self.problems.add(&place.key("dropOutputs"), format!("`{name}` is dropped, but a step reads it"));
            } else if !is_read && unread == Unread::Refused && knows_all_uses {
                let advice = format!("read it with `from: [{}.{name}]`, or list it in `dropOutputs`", step.name);
                self.problems.add(place, format!("nothing reads the output `{name}`; {advice}"));
            }
            (name.to_string(), unread)
        });
        outputs.collect()
    }

    fn refuse_cycles(&mut self, inputs: &[Vec<Port>]) {
        let mut left: Vec<usize> = (0..inputs.len()).collect();
        let feeder_in =
            |step: usize, left: &[usize]| inputs[step].iter().map(|port| port.step).find(|s| left.contains(s));
        while let Some(free) = left.iter().position(|&step| feeder_in(step, &left).is_none()) {
            left.remove(free);
        }
        // Every step that is left is fed by another, so going upstream from any of them ends in a cycle.
        let mut trail: Vec<usize> = Vec::new();
        for step in std::iter::successors(left.first().copied(), |&step| feeder_in(step, &left)) {
            if let Some(start) = trail.iter().position(|&seen| seen == step) {
                let cycle = trail[start..].iter().chain([&step]).rev().map(|&step| self.entries[step].name.as_str());
                let cause = format!("the steps form a cycle: {}", cycle.collect::<Vec<_>>().join(" -> "));
                return self.problems.add(&self.entries[step].place.key("from"), cause);
            }
            trail.push(step);
        }
    }
}
