//! The command line, run as a user runs it.

mod bad_input;
mod cluster;
mod egrm;
mod grm;
mod limits;
mod lmm;
mod manual;
mod merge;
mod outputs;
mod pca;
mod prune;
mod reference;
mod sandbox;
mod saved;
mod sim;
mod tree_files;
mod truncated;
