//! Both sides of the protocol, on loopback HTTP. A test's name starts with the rules it holds.

mod client_binding;
mod client_policy;
mod fuzz;
mod issuing;
mod kinds;
mod mock;
mod proofs;
mod questions;
mod raw;
mod site;
mod stores;
mod submitting;
