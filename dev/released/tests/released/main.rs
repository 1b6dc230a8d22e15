//! Programs written against released versions. Add to them, and never edit them.

mod address;
mod build;
mod challenge;
mod derive;
mod reader;
mod request;
mod review;
mod stored;
mod tools;
