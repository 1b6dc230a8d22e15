//! Programs that follow the released user docs. One changes only by an upgrade step in the changelog.

mod address;
mod ask;
mod atlas;
mod build;
mod challenge;
mod derive;
mod extract;
mod reader;
mod request;
mod review;
mod stored;
mod tools;

type Outcome = Result<(), Box<dyn std::error::Error>>;
