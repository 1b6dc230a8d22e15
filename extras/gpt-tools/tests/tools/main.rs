//! The toolbox on every surface. Each test is named for the rules that it holds.

mod actions;
mod client;
mod definitions;
mod document;
mod files;
mod fixture;
mod kernel;
mod mcp;
mod parity;
