//! Models of substitution, and their parameters.

use std::fmt;
use std::str::FromStr;

use rand::RngExt;
use rand_distr::Gamma;

use crate::Generator;
use crate::error::{Error, invalid};

/// How one state changes into another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Substitutions {
    /// Two states, equally common.
    Binary,
    /// Four bases, equally common (Jukes and Cantor 1969).
    Jc69,
    /// Base frequencies (Felsenstein 1981).
    F81,
    /// Base frequencies, and a rate of their own for transitions (Hasegawa, Kishino and Yano 1985).
    Hky,
    /// Base frequencies, and a rate for each pair of bases (Tavaré 1986).
    Gtr,
}

const NAMES: [(&str, Substitutions); 7] = [
    ("binary", Substitutions::Binary),
    ("JC69", Substitutions::Jc69),
    ("JC", Substitutions::Jc69),
    ("F81", Substitutions::F81),
    ("HKY", Substitutions::Hky),
    ("HKY85", Substitutions::Hky),
    ("GTR", Substitutions::Gtr),
];

/// A model of how sites evolve. Its priors are MrBayes's: flat Dirichlet distributions for the
/// frequencies and the rates, Exp(1) for the gamma shape, and a uniform share of invariant sites.
/// ```
/// let model: tree_mcmc::Model = "gtr+g+i".parse()?;
/// assert_eq!(model.to_string(), "GTR+I+G");
/// # Ok::<(), tree_mcmc::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Model {
    /// The changes at one site.
    pub substitutions: Substitutions,
    /// Whether sites differ in rate, by a gamma distribution in four classes (Yang 1994).
    pub gamma: bool,
    /// Whether some sites never change.
    pub invariant: bool,
}

/// The values of a model's parameters.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameters {
    /// The share of each state: two of them, or those of A, C, G and T.
    pub frequencies: Vec<f64>,
    /// The relative rate of each pair of states: one, or those of AC, AG, AT, CG, CT and GT.
    pub rates: Vec<f64>,
    /// The shape of the gamma distribution, if sites differ in rate.
    pub shape: Option<f64>,
    /// The share of sites that never change.
    pub invariant: f64,
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || {
            invalid("a model is binary, JC69, F81, HKY or GTR, with +G, +I or both, as in GTR+I+G")
        };
        let text = text.to_ascii_uppercase();
        let mut words = text.split('+').map(str::trim);
        let first = words.next().unwrap_or_default();
        let Some(&(_, substitutions)) =
            NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(first))
        else {
            return unknown();
        };
        let mut model = Self { substitutions, gamma: false, invariant: false };
        for word in words {
            match word {
                "G" | "G4" => model.gamma = true,
                "I" => model.invariant = true,
                _ => return unknown(),
            }
        }
        Ok(model)
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = NAMES
            .iter()
            .find(|(_, named)| *named == self.substitutions)
            .map_or("", |found| found.0);
        let added = |is_there, text| if is_there { text } else { "" };
        write!(f, "{name}{}{}", added(self.invariant, "+I"), added(self.gamma, "+G"))
    }
}

impl Model {
    /// The number of states.
    pub fn states(self) -> usize {
        if self.substitutions == Substitutions::Binary { 2 } else { 4 }
    }

    /// Every parameter is a weight with an Exp(1) prior, or a share of such weights, which is
    /// Dirichlet. These are the numbers of weights for frequencies, rates, shape and invariant sites.
    pub(crate) fn weights(self) -> [usize; 4] {
        let (frequencies, rates) = match self.substitutions {
            Substitutions::Binary | Substitutions::Jc69 => (0, 0),
            Substitutions::F81 => (4, 0),
            Substitutions::Hky => (4, 2),
            Substitutions::Gtr => (4, 6),
        };
        [frequencies, rates, self.gamma.into(), 2 * usize::from(self.invariant)]
    }

    /// Draws each sum of weights anew, which changes no share.
    pub(crate) fn redraw_sums(self, mut weights: &mut [f64], rng: &mut Generator) {
        for len in self.weights() {
            let group = weights.split_off_mut(..len).unwrap_or_default();
            if let Ok(sum) = Gamma::new(len as f64, 1.0)
                && len > 1
            {
                let factor = rng.sample(sum) / group.iter().sum::<f64>();
                group.iter_mut().for_each(|weight| *weight *= factor);
            }
        }
    }

    /// Adds `change` to the logarithm of one weight, and returns the log of the Jacobian. Where related
    /// genomes fix only a combination of parameters, the others follow so as to keep it.
    pub(crate) fn shift(self, weights: &mut [f64], index: usize, change: f64) -> f64 {
        let before = self.parameters(weights);
        weights[index] *= change.exp();
        match before.shape {
            // The flow between two bases is the product of their frequencies and their rate.
            _ if self.substitutions == Substitutions::Gtr && index < 4 => {
                let rates = [[4, 5, 6], [4, 7, 8], [5, 7, 9], [6, 8, 9]][index];
                rates.iter().for_each(|&rate| weights[rate] /= change.exp());
                -2.0 * change
            }
            // Invariant sites and gamma rates both add to the variance of the rates. That of the four
            // classes is close to 1 / (1.13 shape + 0.24).
            Some(shape) if self.invariant && index + 1 == weights.len() => {
                let factor = (1.0 - self.parameters(weights).invariant) / (1.0 - before.invariant);
                let old = 1.0 / (1.13 * shape + 0.24);
                let new = (1.0 + old) * factor - 1.0;
                weights[index - 2] = (1.0 / new - 0.24) / 1.13;
                change + (factor * (old / new).powi(2)).ln()
            }
            _ => change,
        }
    }

    pub(crate) fn parameters(self, mut weights: &[f64]) -> Parameters {
        let [frequencies, rates, shape, invariant] =
            self.weights().map(|len| weights.split_off(..len).unwrap_or_default());
        let shares = |weights: &[f64]| {
            Vec::from_iter(weights.iter().map(|weight| weight / weights.iter().sum::<f64>()))
        };
        let states = self.states();
        Parameters {
            frequencies: if frequencies.is_empty() {
                vec![1.0 / states as f64; states]
            } else {
                shares(frequencies)
            },
            rates: match *rates {
                [] => vec![1.0; states * (states - 1) / 2],
                [transition, other] => {
                    vec![1.0, transition / other, 1.0, 1.0, transition / other, 1.0]
                }
                _ => shares(rates),
            },
            shape: shape.first().copied(),
            invariant: shares(invariant).first().copied().unwrap_or(0.0),
        }
    }

    /// The free ones among `parameters`, by name.
    pub(crate) fn free(self, parameters: &Parameters) -> Vec<(&'static str, f64)> {
        let mut free = Vec::new();
        if self.weights()[0] > 0 {
            let names = ["frequency_A", "frequency_C", "frequency_G", "frequency_T"];
            free.extend(names.into_iter().zip(parameters.frequencies.iter().copied()));
        }
        let names = ["rate_AC", "rate_AG", "rate_AT", "rate_CG", "rate_CT", "rate_GT"];
        match self.substitutions {
            Substitutions::Hky => free.push(("kappa", parameters.rates[1])),
            Substitutions::Gtr => {
                free.extend(names.into_iter().zip(parameters.rates.iter().copied()))
            }
            _ => {}
        }
        free.extend(parameters.shape.map(|shape| ("gamma_shape", shape)));
        free.extend(self.invariant.then_some(("invariant_share", parameters.invariant)));
        free
    }
}
