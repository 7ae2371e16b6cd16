//! What the chains found.

use std::io::{self, Write};

use arg_core::Phylogenies;

use crate::Convergence;

/// Draws from the posterior: the first chain's and then the second's, with no burn-in left.
#[derive(Debug, Clone, PartialEq)]
pub struct Posterior {
    /// The trees, whose lengths are expected changes for each site.
    pub trees: Phylogenies,
    /// The numbers that go with each tree.
    pub trace: Trace,
    /// How well the chains agreed when they stopped.
    pub convergence: Convergence,
}

/// The likelihood, the tree's prior, age and length, and the model's parameters.
#[derive(Debug, Clone, PartialEq)]
pub struct Trace {
    /// Each quantity's name, and its value at each draw.
    pub columns: Vec<(&'static str, Vec<f64>)>,
}

impl Trace {
    /// The values of one quantity, such as `root_age`.
    pub fn column(&self, name: &str) -> Option<&[f64]> {
        self.columns.iter().find(|(own, _)| *own == name).map(|(_, values)| &values[..])
    }

    /// Writes the table that Tracer reads: tabs, a header, and first the number of the draw.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        write!(out, "state")?;
        self.columns.iter().try_for_each(|(name, _)| write!(out, "\t{name}"))?;
        for draw in 0..self.columns.iter().map(|(_, values)| values.len()).min().unwrap_or(0) {
            write!(out, "\n{draw}")?;
            self.columns
                .iter()
                .try_for_each(|(_, values)| write!(out, "\t{:.9e}", values[draw]))?;
        }
        writeln!(out)
    }
}
