//! Tests are named for the requirement that they hold; `docs/tools.md` lists the requirements.

mod actions;
mod client;
mod definitions;
mod document;
mod files;
mod fixture;
mod kernel;
mod mcp;
mod parity;
