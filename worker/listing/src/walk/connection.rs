use std::io::{self, ErrorKind};
use std::sync::Arc;

use weirline_files::{Service, Session};

/// Why a thread gives up.
pub enum Stop {
    Unreachable(io::Error),
    Ledger(io::Error),
}

/// A session that is opened when it is needed, and again after it broke.
pub struct Connection {
    service: Arc<dyn Service>,
    session: Option<Box<dyn Session>>,
}

impl Connection {
    pub fn new(service: Arc<dyn Service>) -> Self {
        Self { service, session: None }
    }

    /// A session that was kept may have gone stale, so if it fails, a new one gets a second try.
    pub fn call<T>(
        &mut self,
        mut request: impl FnMut(&mut dyn Session) -> io::Result<T>,
    ) -> Result<io::Result<T>, Stop> {
        loop {
            let was_kept = self.session.is_some();
            let mut session =
                self.session.take().map_or_else(|| self.service.connect(), Ok).map_err(Stop::Unreachable)?;
            let result = request(&mut *session);
            if result.as_ref().err().is_none_or(is_about_the_path) {
                self.session = Some(session);
                return Ok(result);
            }
            if !was_kept {
                return Ok(result);
            }
        }
    }
}

fn is_about_the_path(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied)
}
