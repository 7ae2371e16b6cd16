//! A tree's eGRM as the covariance of a Brownian motion.

use std::sync::Arc;

use arg_core::{Genome, Individuals, Phylogenies, Tree};
use base::Progress;
use egrm::{Forest, MatrixFree, Part};
use lmm_reml::association::{LinearTest, LogisticTest, Method, RefitTest, Test};
use lmm_reml::{Covariance, Design, Factor, Lattice, Weighted};
use samples::Samples;

use crate::Error;
use crate::pruning::Pruning;

/// The paper searches for the logarithm of the variance ratio within this of 0.
const LOG_RATIO: f64 = 10.0;

/// The covariance C in which two tips share the weights of the branches above both.
///
/// The tree's eGRM is C with its rows and columns centred. A model with a mean cannot tell the two
/// apart by REML, and C can be factored in O(N). Maximum likelihood can tell them apart, so the
/// likelihood-ratio and score tests of a [refit](lmm_reml::association::Refit) are those of C.
#[derive(Debug, Clone)]
pub struct Brownian(pub(crate) Arc<Forest>);

impl Brownian {
    /// The covariance of a tree that is cut down to the distinct `tips`, which are then its rows. A
    /// branch above a share p of them is weighted by (p(1-p))^`alpha`, which is -1 in the paper. The
    /// eGRM is scaled to a mean diagonal of 1.
    pub fn new(tree: &Tree, tips: &[usize], alpha: f64) -> Result<Self, Error> {
        let one = Phylogenies::new(vec![String::new(); tree.tips()], vec![tree.clone()]);
        let one = one.map_err(|_| Error::Invalid("the tree has no tips"))?;
        let individuals = Individuals::new(tips.iter().map(|&tip| vec![tip as u32]).collect());
        let options = egrm::Options { alpha, ..egrm::Options::default() };
        let mut clades = MatrixFree::new(Samples::unnamed(tips.len()), &options)?;
        clades.add(
            Part { genealogy: &one, individuals: &individuals, genome: &Genome::default() },
            Progress::NONE,
        )?;
        let mut forest = clades.finish()?[0]
            .forest()
            .ok_or(Error::Invalid("the clades are not those of one tree"))?;
        let (n, mut sizes) = (tips.len() as f64, vec![1.0; tips.len()]);
        forest
            .children
            .iter()
            .for_each(|&[a, b]| sizes.push(sizes[a as usize] + sizes[b as usize]));
        let diagonal: f64 = sizes
            .iter()
            .zip(&forest.weights)
            .map(|(size, weight)| weight * size / n * (1.0 - size / n))
            .sum();
        forest.weights.iter_mut().for_each(|weight| *weight /= diagonal);
        Ok(Self(Arc::new(forest)))
    }

    /// Fits the null model of a trait.
    pub fn test(
        &self,
        design: Design,
        values: &[f64],
        method: Method,
        progress: Progress,
    ) -> Result<Box<dyn Test>, Error> {
        let lattice = || Lattice::new(self.clone(), (-LOG_RATIO).exp()..=LOG_RATIO.exp());
        Ok(match method {
            _ if design.records() != self.rows() => {
                return Err(Error::Invalid("the design needs a record for each tip"));
            }
            Method::Logistic => Box::new(LogisticTest::new(Some(self), design, values, progress)?),
            Method::Refit => Box::new(RefitTest::new(lattice()?, design, values)?),
            Method::Linear => {
                let factor = self.factor(lattice()?.fit(&design, values)?.ratio)?;
                Box::new(LinearTest::new(factor, design, values)?)
            }
        })
    }
}

impl Covariance for Brownian {
    fn rows(&self) -> usize {
        self.0.weights.len() - self.0.children.len()
    }

    fn factor(&self, ratio: f64) -> Result<Box<dyn Factor>, lmm_reml::Error> {
        self.factor_with(ratio, &vec![1.0; self.rows()])
    }
}

impl Weighted for Brownian {
    fn factor_with(
        &self,
        variance: f64,
        residuals: &[f64],
    ) -> Result<Box<dyn Factor>, lmm_reml::Error> {
        Ok(Box::new(Pruning::new(&self.0, variance, residuals)))
    }
}
