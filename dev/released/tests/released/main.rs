//! Programs written against released versions. One changes only by an upgrade step in the changelog.

mod address;
mod atlas;
mod build;
mod challenge;
mod derive;
mod reader;
mod request;
mod review;
mod stored;
mod tools;
