//! The table of the combined tests.

use std::path::Path;

use base::Progress;
use base::output::Outputs;
use genotypes::{Filter, Genotypes};
use limu::{Combination, Combined, Results};
use lmm_reml::association::Association;

use crate::lmm::Scan;
use crate::lmm::scan::{Extra, Table, TablePart};
use crate::positions::Positions;
use crate::{Error, Summary};

const COLUMNS: [&str; 8] =
    ["p_mean", "p_median", "p_geometric_mean", "p_min", "p_max", "p_sd", "beta_sd", "origins"];

pub struct Rows<'a> {
    pub genotypes: &'a Genotypes,
    pub filter: &'a Filter,
    pub results: &'a Results<'a>,
    pub positions: Option<&'a Positions>,
    pub combination: Combination,
    pub part: Option<&'a TablePart>,
}

impl Rows<'_> {
    /// Reads the variants a second time, so that their names need not be kept.
    pub fn write(
        &self,
        path: &Path,
        name: String,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Scan, Error> {
        let (mut table, mut numbers) = (Table::create(path, &COLUMNS, outputs)?, 0..);
        let wanted = self.part.map_or(0..usize::MAX, TablePart::variants);
        let mut stream = self.genotypes.stream(self.filter, progress)?;
        while let Some(block) = stream.next(1024)? {
            for ((variant, counts), number) in
                block.variants().iter().zip(block.counts()).zip(&mut numbers)
            {
                if !wanted.contains(&number) {
                    continue;
                }
                let (found, placed) = (
                    self.results.of_variant(number - wanted.start),
                    self.positions.map(|all| all.place(variant)),
                );
                let outcome = found.map(|Combined { beta, standard_error, p, .. }| Association {
                    beta,
                    standard_error,
                    p_value: p.by(self.combination),
                    refit: None,
                });
                let extras = found.map(|Combined { p, beta_deviation, origins, .. }| {
                    let [a, b, c, d, e] =
                        [p.mean, p.median, p.geometric_mean, p.min, p.max].map(Extra::P);
                    let [f, g, h] = [Some(p.standard_deviation), Some(beta_deviation), origins]
                        .map(Extra::Number);
                    [a, b, c, d, e, f, g, h]
                });
                table.add(
                    placed.as_ref().unwrap_or(variant),
                    counts,
                    &outcome,
                    extras.as_ref().map_or(&[], |all| all),
                )?;
            }
        }
        Ok(table.finish(name, Some(self.results.tests()), self.part, outputs, summary)?)
    }
}
