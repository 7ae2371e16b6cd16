//! The command line, run as a user runs it.

mod bad_input;
mod egrm;
mod merge;
mod reference;
mod sandbox;
mod tree_files;
