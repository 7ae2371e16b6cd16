//! The variance that a matrix puts among the analysed samples: its centred mean diagonal.

use base::Progress;
use grm_core::{Relatedness, Subset};

use crate::Error;
use crate::algebra::{column_dots, mean_and_error};
use crate::iterative::{Draw, signs};
use crate::stack::{Effect, Entries, Stack, Term, checked_scale};

/// Probes of a trace need no solve, so they can be many.
const ROUNDS: usize = 16;
const COLUMNS: usize = 32;

#[derive(Clone, Copy)]
pub struct Scale {
    pub value: f64,
    /// Its Monte Carlo error.
    pub error: f64,
}

impl Scale {
    /// 1 for a term that is no genetic variance.
    pub fn of(
        stack: &Stack,
        term: Term,
        entries: Option<&[Entries]>,
        progress: Progress,
    ) -> Result<Self, Error> {
        let (Effect::Genetic(component), true) = (term.effect, term.is_variance()) else {
            return Ok(Self { value: 1.0, error: 0.0 });
        };
        let (samples, relatedness) =
            (stack.distinct(Some(term.traits[0])), stack.model.components[component].relatedness);
        let (draws, plain) = match (entries, relatedness.stored()) {
            (Some(entries), _) => exact(&samples, |a, b| entries[component].get(a, b)),
            (None, Some(matrix)) => exact(&samples, |a, b| matrix.values().get(a, b)),
            (None, None) => {
                (probed(&Subset::new(relatedness, samples), stack.model.seed, progress)?, 0.0)
            }
        };
        let (value, error) = mean_and_error(&draws);
        Ok(Self { value: checked_scale(stack.name(term.effect), value, plain)?, error })
    }
}

/// The centred mean diagonal, and the plain one.
fn exact(samples: &[usize], entry: impl Fn(usize, usize) -> f64) -> (Vec<f64>, f64) {
    let n = samples.len() as f64;
    let diagonal = samples.iter().map(|&a| entry(a, a)).sum::<f64>() / n;
    let row = |(i, &a): (usize, &usize)| samples[..i].iter().map(|&b| entry(a, b)).sum::<f64>();
    let below: f64 = samples.iter().enumerate().map(row).sum();
    (vec![diagonal - (diagonal + 2.0 * below / n) / n], diagonal)
}

fn probed(matrix: &dyn Relatedness, seed: u64, progress: Progress) -> Result<Vec<f64>, Error> {
    let (n, mut draws) = (matrix.samples().len(), Vec::new());
    for round in 0..ROUNDS {
        progress.report("scaling", round as f64 / ROUNDS as f64)?;
        let mut probes = signs(seed, Draw::Scale(round), n * COLUMNS);
        let means = column_dots(&probes, &vec![(n as f64).recip(); probes.len()], COLUMNS);
        probes.iter_mut().zip(means.iter().cycle()).for_each(|(sign, mean)| *sign -= mean);
        let forms = column_dots(&probes, &matrix.multiply(&probes, COLUMNS), COLUMNS);
        draws.extend(forms.iter().map(|form| form / n as f64));
    }
    Ok(draws)
}
