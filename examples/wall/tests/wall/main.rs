//! The wall's real binary, driven over loopback.
#![cfg(unix)]

mod browser;
mod database;
mod model;
mod process;
mod serving;
#[cfg(target_os = "linux")]
mod stress;
