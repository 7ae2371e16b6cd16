//! The command line, run as a user runs it.

mod bad_input;
mod cluster;
mod egrm;
mod grm;
mod lmm;
mod manual;
mod merge;
mod outputs;
mod pca;
mod prune;
mod reference;
mod sandbox;
mod sim;
mod tree_files;
