use std::collections::BTreeSet;

use weirline_crds::{Autoscaling, Retry, Workers};

use crate::RegistryUse;
use crate::actions::Action;

/// Every step's first output.
pub const FAILURE: &str = "failure";

/// A flow that has passed every check.
#[derive(Debug)]
pub struct Plan {
    pub name: String,
    /// In the order of the file. They form no cycle, and a source feeds each of them.
    pub steps: Vec<Step>,
    /// The names of the Secrets that the steps read.
    pub secrets: BTreeSet<String>,
    pub is_suspended: bool,
    pub workers: Workers,
    pub autoscaling: Option<Autoscaling>,
}

#[derive(Debug)]
pub struct Step {
    pub name: String,
    pub renamed_from: Option<String>,
    pub action: Action,
    pub registry_uses: Vec<RegistryUse>,
    pub inputs: Vec<Port>,
    /// `failure`, and then the action's own outputs.
    pub outputs: Vec<(String, Unread)>,
    pub retry: Option<Retry>,
}

/// An output, by its place in [`Plan::steps`] and [`Step::outputs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    pub step: usize,
    pub output: usize,
}

/// What becomes of an output's messages if no step reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// The flow names it in `dropOutputs`.
    Dropped,
    DeadLetters,
    /// A sink has confirmed them.
    Delivered,
    /// Some step must read it.
    Refused,
}
