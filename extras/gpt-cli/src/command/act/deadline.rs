//! The time that one try has, for waiting, asking and reading together.

use std::time::Duration;

use anyhow::{Result, anyhow};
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

    pub fn left(self) -> Duration {
        self.end - Instant::now()
    }

    pub async fn bound<T>(self, work: impl Future<Output = Result<T>>) -> Result<T> {
        // A time-out never ends work that is always ready.
        match timeout_at(self.end, work).await {
            Ok(outcome) if !self.left().is_zero() => outcome,
            _ => Err(anyhow!("the model wrote no body in {} s", self.seconds)),
        }
    }
}
