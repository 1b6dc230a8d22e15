//! Both sides of the protocol, on loopback HTTP.

mod client_binding;
mod client_policy;
mod fuzz;
mod issuing;
mod kinds;
mod mock;
mod outages;
mod proofs;
mod questions;
mod raw;
mod site;
mod stores;
mod submitting;
