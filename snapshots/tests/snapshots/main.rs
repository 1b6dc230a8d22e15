//! One module for each example, and one for what must hold of them all.

mod archive;
mod dom_edit;
mod generated;
mod grammar;
mod manual;
mod notes;
mod reviews;
mod wall;
