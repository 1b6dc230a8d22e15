//! The toolbox on every surface.

mod actions;
mod client;
mod definitions;
mod document;
mod files;
mod fixture;
mod kernel;
mod mcp;
mod oauth;
mod parity;
