use std::fmt;
use std::time::Duration;

use parking_lot::Mutex;
use weirline_record::{Arena, Value};

use crate::draft::Draft;
use crate::machine::Machine;
use crate::{Error, source};

/// For one message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: usize,
}

/// Finds a message's attribute by its name.
pub type Attributes<'a> = dyn Fn(&Arena, &[u8]) -> Option<Vec<u8>> + 'a;

pub struct Script {
    bytecode: Vec<u8>,
    limits: Limits,
    /// A script has no way to reach them but by name, and lending them costs time.
    names_attributes: bool,
    idle: Mutex<Vec<Machine>>,
}

impl Script {
    pub fn compile(source: &str, limits: Limits) -> Result<Script, Error> {
        let bytecode = source::compile(source)?;
        let names_attributes = source.contains("attributes");
        let script = Script { bytecode, limits, names_attributes, idle: Mutex::default() };
        let machine = script.machine()?;
        script.idle.lock().push(machine);
        Ok(script)
    }

    /// The runner serves one arena only.
    pub fn runner(&self) -> Runner<'_> {
        Runner { script: self, machine: None, draft: Draft::default() }
    }

    fn machine(&self) -> Result<Machine, Error> {
        let idle = self.idle.lock().pop();
        let machine = idle.map_or_else(|| Machine::new(&self.bytecode, self.limits), Ok);
        machine.map_err(|error| Error::from_run(&error, self.limits.memory_bytes))
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Script").field("limits", &self.limits).finish_non_exhaustive()
    }
}

pub struct Runner<'a> {
    script: &'a Script,
    machine: Option<Machine>,
    draft: Draft,
}

impl Runner<'_> {
    /// Replaces `out` with the objects that the script makes of `record`. After an error it is empty.
    pub fn run(
        &mut self,
        arena: &mut Arena,
        record: Value,
        attributes: &Attributes,
        out: &mut Vec<Value>,
    ) -> Result<(), Error> {
        out.clear();
        let refusal = |message| Err(Error::Failed { line: None, message });
        let Value::Object(record) = record else {
            return refusal(format!("the record is {}, where an object is needed", record.kind()));
        };
        if arena.is_half_full() {
            return refusal("its results have made the batch too large".into());
        }
        let machine = match &mut self.machine {
            Some(machine) => machine,
            none => none.insert(self.script.machine()?),
        };
        let outcome = machine.run(arena, record, self.script.names_attributes.then_some(attributes), &mut self.draft);
        if matches!(outcome, Err(Error::Time(_) | Error::Memory(_))) || machine.tidy().is_err() {
            self.machine = None;
        }
        outcome.map(|()| self.draft.commit(arena, out))
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.script.idle.lock().extend(self.machine.take());
    }
}
