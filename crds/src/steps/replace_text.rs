use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Changes the content as text.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReplaceText {
    /// What to replace, wherever it matches.
    pub regex: Option<String>,
    /// Instead of `regex`, plain text to replace. With neither, `replacement` replaces all of the text.
    pub literal: Option<String>,
    /// An expression. With `regex`, `$1` is a group, and so is the attribute in `${'$1':toUpper()}`. A `$` in an
    /// attribute's value stays as it is.
    pub replacement: Option<String>,
    /// An expression to put before the text.
    pub prepend: Option<String>,
    /// An expression to put after the text.
    pub append: Option<String>,
    /// Whether it works on each line by itself, without its line break. The default is true.
    pub by_line: Option<bool>,
}
