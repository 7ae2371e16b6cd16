//! Mixed models on any [`Relatedness`](grm_core::Relatedness): variance components by REML,
//! breeding values by BLUP, and tests of association.
//!
//! A [`Model`] names the random effects, and fits or predicts [`Records`]. The tests in
//! [`association`] need only a [`Covariance`], which a matrix gives through [`Band`] and which
//! anything with a quicker way to log|V| and V⁻¹, such as a tree, can implement.
//!
//! ```
//! use grm_core::{Kind, Matrix, Triangle};
//! use lmm_reml::{Design, Model, Records};
//!
//! // Four pairs of identical twins.
//! let twins = Triangle::from_fn(8, |i, j| f64::from(i / 2 == j / 2))?;
//! let twins = Matrix::new(samples::Samples::unnamed(8), twins, Kind::Unknown);
//! let heights = vec![160.0, 162.0, 171.0, 169.0, 181.0, 179.0, 174.0, 176.0];
//! let records = Records::new((0..8).collect(), heights, Design::intercept(8)?);
//!
//! let fit = Model::new([("twins", &twins as _)]).fit(&records, base::Progress::NONE)?;
//! let residual = &fit.traits[0].variances[1];
//! assert!((residual.variance.value - 2.0).abs() < 1e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod algebra;
pub mod association;
mod band;
mod blup;
mod cholesky;
mod covariance;
mod design;
mod error;
mod gls;
mod iterative;
mod lattice;
mod model;
mod pvalue;
mod reml;
mod stack;

pub use band::Band;
pub use blup::{CrossValidation, Prediction};
pub use covariance::{Covariance, Diagonal, Factor, SparseSquare, Weighted};
pub use design::Design;
pub use error::Error;
pub use lattice::{Lattice, NullFit, RATIOS};
pub use model::{Component, Model, Records, Solver};
pub use pvalue::PValue;
pub use reml::fit::{
    Correlation, Estimate, Fit, FixedEffect, LikelihoodRatio, Partition, Variance, liability_factor,
};
