//! Options that are numbers or half-open ranges.

use std::ops::Range;

/// Which variants or branches count, and how much.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "Weights")]
pub struct VariantWeights {
    /// Weigh a variant or branch of frequency p by (p(1-p))^A [default: -1]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    pub alpha: Option<f64>,
    /// Only minor frequencies of at least X, or from X up to Y
    #[arg(long, value_name = "X[:Y]", value_parser = frequencies)]
    pub maf: Option<Range<f64>>,
    /// Only minor counts of at least N, or from N up to M
    #[arg(long, value_name = "N[:M]", value_parser = at_least)]
    pub mac: Option<Range<f64>>,
}

pub(crate) fn number(text: &str) -> Result<f64, String> {
    let parsed = text.trim().replace('_', "").parse::<f64>().ok().filter(|value| !value.is_nan());
    parsed.ok_or_else(|| format!("{text:?} is not a number"))
}

/// `A:B`, where a missing A is 0 and a missing B is infinity.
pub(crate) fn range(text: &str) -> Result<Range<f64>, String> {
    let (start, end) = text.split_once(':').ok_or("write a range as A:B")?;
    let or = |text: &str, default| if text.is_empty() { Ok(default) } else { number(text) };
    let range = or(start, 0.0)?..or(end, f64::INFINITY)?;
    if range.is_empty() { Err("A must be less than B in A:B".into()) } else { Ok(range) }
}

/// A whole number, which may be written as `33e6`.
pub(crate) fn whole(text: &str) -> Result<u64, String> {
    let value = Some(number(text)?).filter(|value| *value >= 0.0 && value.fract() == 0.0);
    value.map(|value| value as u64).ok_or_else(|| format!("{text:?} is not a whole number"))
}

/// A number from 0 to 1.
pub(crate) fn share(text: &str) -> Result<f64, String> {
    Some(number(text)?)
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or_else(|| "give a share, from 0 to 1".into())
}

/// A range of whole numbers.
pub(crate) fn indexes(text: &str) -> Result<Range<usize>, String> {
    let Range { start, end } = range(text)?;
    match start >= 0.0 && start.fract() == 0.0 && (end.is_infinite() || end.fract() == 0.0) {
        true => Ok(start as usize..end as usize),
        false => Err("count in whole numbers from 0".into()),
    }
}

pub(crate) fn at_least(text: &str) -> Result<Range<f64>, String> {
    let range = if text.contains(':') { range(text)? } else { number(text)?..f64::INFINITY };
    if range.start >= 0.0 { Ok(range) } else { Err("the limit cannot be negative".into()) }
}

/// A range that ends at 0.5 includes it, since there is no bin above.
fn frequencies(text: &str) -> Result<Range<f64>, String> {
    match at_least(text)? {
        range if range.start > 0.5 => Err("a minor frequency is at most 0.5".into()),
        range if range.end >= 0.5 => Ok(range.start..f64::INFINITY),
        range => Ok(range),
    }
}

/// A range as it would be typed.
pub(crate) fn text(range: &Range<f64>) -> String {
    format!("{}:{}", range.start, range.end)
}
