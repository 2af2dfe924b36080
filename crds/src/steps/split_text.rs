use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Size;

/// Cuts the content into messages of whole lines, without their last line break. Sets `fragment.index`, from 1,
/// `fragment.count`, `fragment.identifier` and `text.line.count`. A piece that has only empty lines is left out.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SplitText {
    /// The most lines in a piece. The default is 1, or with `maxBytes` any number.
    pub lines: Option<NonZeroU32>,
    /// A piece is closed before a further line would take it past this.
    pub max_bytes: Option<Size>,
    /// The first lines of the content, which each piece then starts with.
    pub header_lines: Option<u16>,
}
