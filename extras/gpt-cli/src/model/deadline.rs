//! The time that one try has, for waiting, asking and reading together.

use std::time::Duration;

use gpt_extract::ask::ClientError;
use tokio::time::{Instant, timeout_at};

#[derive(Clone, Copy)]
pub struct Deadline {
    end: Instant,
    seconds: u32,
}

impl Deadline {
    pub fn after(seconds: u32) -> Self {
        let end = Instant::now() + Duration::from_secs(seconds.into());
        Self { end, seconds }
    }

    pub async fn bound<T>(
        self,
        work: impl Future<Output = Result<T, ClientError>>,
    ) -> Result<T, ClientError> {
        // A time-out never ends work that is always ready.
        match timeout_at(self.end, work).await {
            Ok(outcome) if Instant::now() < self.end => outcome,
            _ => Err(format!("the model wrote no body in {} s", self.seconds).into()),
        }
    }
}
