//! What the rows of a table of tests add up to.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use base::words::{count, quoted};
use lmm_reml::PValue;
use lmm_reml::association::{Untestable, inflation};

use super::{Scan, Tested};
use crate::Summary;

#[derive(Default)]
pub(super) struct Findings {
    scan: Scan,
    numbers: HashMap<String, usize>,
    untested: BTreeMap<Untestable, usize>,
    best: Option<(PValue, String)>,
}

impl Findings {
    pub fn add(
        &mut self,
        variant: impl Display,
        (chromosome, position): (&str, u64),
        outcome: Result<PValue, Untestable>,
    ) {
        let p_value = match outcome {
            Ok(p_value) => p_value,
            Err(reason) => return *self.untested.entry(reason).or_default() += 1,
        };
        let chromosome = self.numbers.get(chromosome).copied().unwrap_or_else(|| {
            self.scan.chromosomes.push(chromosome.to_owned());
            let next = self.numbers.len();
            *self.numbers.entry(chromosome.to_owned()).or_insert(next)
        });
        self.scan.tested.push(Tested { chromosome, position, p_value });
        // Of those that the table shows as equal the first wins, here and when its parts are joined.
        let is_beaten = |best: &PValue| p_value < *best && p_value.to_string() != best.to_string();
        if self.best.as_ref().is_none_or(|(best, _)| is_beaten(best)) {
            self.best = Some((p_value, variant.to_string()));
        }
    }

    /// The number of variants with a p-value.
    pub fn tested(&self) -> usize {
        self.scan.tested.len()
    }

    /// `tests` is the number that Bonferroni's threshold divides by.
    pub fn finish(self, name: String, tests: usize, summary: &mut Summary) -> Scan {
        for (reason, variants) in self.untested {
            summary.tally(variants, "variant", &format!("Not tested for being {}", reason.name()));
        }
        let mut p_values: Vec<_> = self.scan.tested.iter().map(|each| each.p_value).collect();
        let scan = Scan { name, tests, inflation: inflation(&mut p_values), ..self.scan };
        if let Some((inflation, (least, variant))) = scan.inflation.zip(self.best) {
            let hits = p_values.iter().filter(|p| p.value() < scan.threshold()).count();
            summary.note(format!(
                "Tested {}; genomic inflation factor {inflation:.3}",
                count(p_values.len(), "variant")
            ));
            summary.note(format!(
                "Below the Bonferroni threshold {:.2e}: {}; the least p-value is {least:.2}, at {}",
                scan.threshold(),
                count(hits, "variant"),
                quoted(variant)
            ));
        }
        scan
    }
}
