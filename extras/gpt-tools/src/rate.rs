//! A rate limit for each caller.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

/// The generic cell rate algorithm: a token bucket kept as the one moment when it is full again.
pub(crate) struct RateLimiter {
    calls: u32,
    period: Duration,
    start: Instant,
    buckets: Mutex<Buckets>,
}

#[derive(Default)]
struct Buckets {
    /// Measured from `start`, since a `Duration` can saturate and an `Instant` cannot.
    full_at: HashMap<String, Duration>,
    sweep_above: usize,
}

impl RateLimiter {
    pub(crate) fn new(calls: u32, period: Duration) -> Self {
        Self {
            calls,
            period,
            start: Instant::now(),
            buckets: Mutex::default(),
        }
    }

    pub(crate) fn admits_any(&self) -> bool {
        self.calls > 0
    }

    /// Counts a call, or says how long the caller has to wait.
    pub(crate) fn admit(&self, caller: &str) -> Result<(), Duration> {
        let cost = self.period / self.calls;
        let mut buckets = self.buckets.lock().unwrap_or_else(PoisonError::into_inner);
        let now = self.start.elapsed();
        let Some(full_at) = buckets.full_at.get_mut(caller) else {
            buckets.sweep(now);
            let full_at = now.saturating_add(cost);
            buckets.full_at.insert(caller.to_owned(), full_at);
            return Ok(());
        };
        let debt = full_at.saturating_sub(now).saturating_add(cost);
        if debt > self.period {
            return Err(debt - self.period);
        }
        *full_at = now.saturating_add(debt);
        Ok(())
    }
}

impl Buckets {
    /// Forgets full buckets whenever the map has doubled, so that memory follows recent callers.
    fn sweep(&mut self, now: Duration) {
        if self.full_at.len() > self.sweep_above {
            self.full_at.retain(|_, full_at| *full_at > now);
            self.sweep_above = 2 * self.full_at.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn callers_who_have_left_are_forgotten() {
        let limiter = RateLimiter::new(1, Duration::from_secs(10));
        for caller in 0..1000 {
            assert_eq!(limiter.admit(&caller.to_string()), Ok(()));
            assert!(limiter.admit(&caller.to_string()).is_err());
            tokio::time::advance(Duration::from_secs(1)).await;
        }
        assert!(limiter.buckets.lock().unwrap().full_at.len() < 30);
        assert_eq!(limiter.admit("995"), Err(Duration::from_secs(5)));
    }
}
