use std::time::Duration;

/// A script chooses its own messages, and they end up in logs.
const MAX_MESSAGE_CHARACTERS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the script is not valid{}: {message}", place(*.line))]
    Syntax { line: Option<usize>, message: String },
    #[error("the script failed{}: {message}", place(*.line))]
    Failed { line: Option<usize>, message: String },
    #[error("the script ran for longer than {0:?}")]
    Time(Duration),
    #[error("the script needs more than {0} bytes of memory")]
    Memory(usize),
    #[error("the script returned {0}")]
    Returned(String),
    #[error(
        "the script ended without a `return`; end it with `return record`, or with `return nil` to drop the record"
    )]
    NoReturn,
}

fn place(line: Option<usize>) -> String {
    line.map(|line| format!(" at line {line}")).unwrap_or_default()
}

impl Error {
    pub(crate) fn from_compiler(error: &mlua::Error) -> Error {
        let text =
            if let mlua::Error::SyntaxError { message, .. } = error { message.clone() } else { error.to_string() };
        match split_line(&text) {
            Some((line, message)) => Error::Syntax { line: Some(line), message: message.into() },
            None => Error::Syntax { line: None, message: text },
        }
    }

    pub(crate) fn from_run(error: &mlua::Error, memory_bytes: usize) -> Error {
        let (mut cause, mut traceback) = (error, "");
        while let mlua::Error::CallbackError { cause: inner, traceback: calls } = cause {
            (cause, traceback) = (inner, calls);
        }
        if let mlua::Error::BadArgument { cause: inner, .. } = cause
            && matches!(**inner, mlua::Error::StackError | mlua::Error::MemoryError(_))
        {
            cause = inner;
        }
        let text = match cause {
            mlua::Error::MemoryError(_) | mlua::Error::StackError => return Error::Memory(memory_bytes),
            mlua::Error::RuntimeError(text) => text.clone(),
            other => other.to_string(),
        };
        let (message, traceback) = text.split_once("\nstack traceback:").unwrap_or((&text, traceback));
        let line = [message]
            .into_iter()
            .chain(traceback.lines())
            .find_map(|call| split_line(call.trim_start().strip_prefix("script:")?));
        let unplaced = ["script:", "prelude:"].iter().find_map(|chunk| split_line(message.strip_prefix(chunk)?));
        let mut message: String =
            unplaced.map_or(message, |(_, rest)| rest).chars().take(MAX_MESSAGE_CHARACTERS).collect();
        if message.starts_with("attempt to compare") && message.contains("Exact") {
            message.push_str("; use `compare(a, b)` where a number may be too long for a double");
        }
        Error::Failed { line: line.map(|(line, _)| line), message }
    }
}

/// Of `12: message`.
fn split_line(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest.trim_start_matches([':', ' '])))
}
