//! Tail probabilities, kept as logarithms so that none is 0.

use std::f64::consts::{LN_2, LN_10, SQRT_2, TAU};
use std::fmt;

use crate::algebra::root;

/// A p-value of any smallness. It is displayed with seven digits.
/// ```
/// use lmm_reml::PValue;
///
/// assert!((PValue::chi_square(3.841459).value() - 0.05).abs() < 1e-7);
/// assert_eq!(PValue::chi_square(2500.0).to_string(), "2.161196e-545");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct PValue(f64);

impl PValue {
    /// The p-value with this natural logarithm, or 1 if that is positive.
    pub fn from_ln(ln: f64) -> Self {
        Self(ln.clamp(f64::MIN, 0.0))
    }

    /// The upper tail of χ² with one degree of freedom.
    pub fn chi_square(statistic: f64) -> Self {
        Self::from_ln(LN_2 + ln_normal_tail(statistic.max(0.0).sqrt()))
    }

    /// The upper tail of F with 1 and `freedom` degrees of freedom: both tails of Student's t.
    pub fn f(statistic: f64, freedom: f64) -> Self {
        let (a, odds) = (freedom / 2.0, statistic.max(0.0) / freedom);
        let (x, ln_x) = ((1.0 + odds).recip(), -odds.ln_1p());
        let ln_beta = libm::lgamma(a) + libm::lgamma(0.5) - libm::lgamma(a + 0.5);
        let front = a * ln_x + 0.5 * (odds.ln() + ln_x) - ln_beta;
        Self::from_ln(match x < (a + 1.0) / (a + 2.5) {
            true => front + (beta_fraction(a, 0.5, x) / a).ln(),
            false => (-2.0 * front.exp() * beta_fraction(0.5, a, odds * x)).ln_1p(),
        })
    }

    /// The natural logarithm.
    pub fn ln(self) -> f64 {
        self.0
    }

    /// -log₁₀ p.
    pub fn neg_log10(self) -> f64 {
        self.0.abs() / LN_10
    }

    /// The number, or the least normal `f64` if it is smaller than that.
    pub fn value(self) -> f64 {
        self.0.exp().max(f64::MIN_POSITIVE)
    }

    /// The normal deviate whose two tails have this probability.
    pub fn deviate(self) -> f64 {
        upper_quantile(self.0 - LN_2)
    }
}

impl fmt::Display for PValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = f.precision().unwrap_or(6);
        if self.value() > f64::MIN_POSITIVE {
            return write!(f, "{:.digits$e}", self.value());
        }
        let exponent = self.neg_log10().ceil();
        write!(f, "{:.digits$}e-{exponent}", 10_f64.powf(exponent - self.neg_log10()))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for PValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map([("p_value", self.value()), ("neg_log_10_p_value", self.neg_log10())])
    }
}

pub(crate) fn ln_normal_density(z: f64) -> f64 {
    -0.5 * (z * z + TAU.ln())
}

/// ln P(Z > z).
pub(crate) fn ln_normal_tail(z: f64) -> f64 {
    if z < 30.0 {
        return (0.5 * libm::erfc(z / SQRT_2)).ln();
    }
    // Laplace's continued fraction for the density over the tail.
    ln_normal_density(z) - (1..10).rfold(z, |below, k| z + f64::from(k) / below).ln()
}

/// The z with this ln P(Z > z).
pub(crate) fn upper_quantile(ln_tail: f64) -> f64 {
    let beyond = (-2.0 * ln_tail).sqrt();
    root((-40.0, beyond), beyond, |z| {
        let here = ln_normal_tail(z);
        (ln_tail - here, (ln_normal_density(z) - here).exp())
    })
}

/// The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method.
fn beta_fraction(a: f64, b: f64, x: f64) -> f64 {
    let (mut fraction, mut above, mut below) = (1.0, 1.0, 0.0);
    for k in 1..10_000 {
        let (m, order) = (f64::from(k / 2), a + f64::from(k));
        let numerator = if k % 2 == 0 { m * (b - m) } else { -(a + m) * (a + b + m) };
        let term = numerator * x / ((order - 1.0) * order);
        (above, below) = (1.0 + term / above, (1.0 + term * below).recip());
        fraction *= above * below;
        if k % 2 == 1 && (above * below - 1.0).abs() < 1e-14 {
            break;
        }
    }
    fraction.recip()
}
