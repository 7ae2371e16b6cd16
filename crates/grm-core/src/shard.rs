//! One of several shares of a job.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// Share `index` of `count`, counted from 1 and written `3/8`.
/// ```
/// let last: grm_core::Shard = "4/4".parse()?;
/// assert_eq!(last.items(100), 75..100);
/// assert_eq!(last.rows(100, 0.0), 87..100);
/// # Ok::<(), grm_core::NotAShard>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "formats", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "formats", serde(try_from = "String", into = "String"))]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Text or numbers that name no [`Shard`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("write a part as i/n, with i from 1 to n")]
pub struct NotAShard;

impl Shard {
    /// Share `index` of `count`.
    pub fn new(index: u32, count: u32) -> Result<Self, NotAShard> {
        (1..=count).contains(&index).then_some(Self { index, count }).ok_or(NotAShard)
    }

    /// Which share, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The number of shares.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its share of `n` things that cost alike.
    pub fn items(self, n: usize) -> Range<usize> {
        let edge = |index: u32| (n as u128 * u128::from(index) / u128::from(self.count)) as usize;
        edge(self.index - 1)..edge(self.index)
    }

    /// Its share of the `n` rows of a triangle, where a row costs as much as its entries and
    /// `overhead` times `n` more.
    pub fn rows(self, n: usize, overhead: f64) -> Range<usize> {
        // The first share x of the rows costs x²/2 + overhead·x.
        let edge = |index: u32| {
            let cost = (0.5 + overhead) * f64::from(index) / f64::from(self.count);
            (n as f64 * ((overhead * overhead + 2.0 * cost).sqrt() - overhead)).round() as usize
        };
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = NotAShard;

    fn from_str(text: &str) -> Result<Self, NotAShard> {
        let (index, count) = text.split_once('/').ok_or(NotAShard)?;
        let number = |text: &str| text.parse().map_err(|_| NotAShard);
        Self::new(number(index)?, number(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = NotAShard;

    fn try_from(text: String) -> Result<Self, NotAShard> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
