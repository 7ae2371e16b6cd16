//! An ordered set of samples, and the rule that joins IDs to it.

use std::ops::Deref;
use std::sync::Arc;

use base::words::{count, examples, quoted};
use rustc_hash::FxHashSet;

use crate::SampleId;
use crate::index::{self, Index};

/// Why samples cannot be told apart or joined.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// One ID names two samples of a set.
    #[error("the sample {} is named twice; give each sample its own ID", quoted(.0))]
    Duplicate(SampleId),
    /// An ID fits several samples.
    #[error("the ID {} fits several samples; give both FID and IID", quoted(.0))]
    Ambiguous(SampleId),
    /// An ID that matches no sample is [like](crate::likeness) one that nothing else matches.
    #[error(
        "the ID {} matches no sample, but {} is one; spell them alike, or remove the first if it \
         is someone else. Spreadsheets and R change IDs that look like numbers, unless they are \
         read as text",
        quoted(.listed), quoted(.known)
    )]
    Respelled {
        /// The ID.
        listed: SampleId,
        /// The sample.
        known: SampleId,
    },
    /// A list names nobody in the set.
    #[error(
        "no ID matches a sample: the list has {}, and the samples are {}",
        examples(.listed), examples(.known.iter())
    )]
    NoneInCommon {
        /// The first IDs of the list.
        listed: Vec<SampleId>,
        /// The set.
        known: Samples,
    },
    /// Two sets that should hold the same samples do not.
    #[error("the samples differ: {}", difference(.lacking, .extra))]
    Different {
        /// Samples of the first set that the second lacks.
        lacking: Vec<SampleId>,
        /// Samples that only the second has.
        extra: Vec<SampleId>,
    },
}

fn difference(lacking: &[SampleId], extra: &[SampleId]) -> String {
    let sides =
        [(lacking, "missing"), (extra, "extra")].into_iter().filter(|(ids, _)| !ids.is_empty());
    let describe = |(ids, side): (&[_], _)| {
        format!("{} {side} ({})", count(ids.len(), "sample"), examples(ids))
    };
    sides.map(describe).collect::<Vec<_>>().join(" and ")
}

/// Distinct samples in row order. It is a slice of [`SampleId`], and cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Samples(Arc<[SampleId]>);

impl Samples {
    /// The samples `ids`, which must be distinct.
    pub fn new(ids: impl IntoIterator<Item = impl Into<SampleId>>) -> Result<Self, Error> {
        let ids: Arc<[SampleId]> = ids.into_iter().map(Into::into).collect();
        let mut seen = FxHashSet::with_capacity_and_hasher(ids.len(), Default::default());
        match ids.iter().find(|&id| !seen.insert(id)) {
            Some(repeated) => Err(Error::Duplicate(repeated.clone())),
            None => Ok(Self(Arc::clone(&ids))),
        }
    }

    /// `tsk_0`, `tsk_1`, …. Bare numbers would join the wrong people in a table with numeric IDs.
    pub fn unnamed(count: usize) -> Self {
        Self((0..count).map(|row| SampleId::new(format!("tsk_{row}"))).collect())
    }

    /// The samples in the distinct `rows`, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self(rows.iter().map(|&row| self[row].clone()).collect())
    }

    /// The row of each ID, if it has one.
    ///
    /// IDs match on FID and IID where both sides have a FID, else on an IID that only one sample
    /// has. A FID and IID that together spell a sample's name, which has a blank, match that sample.
    /// An ID that looks [respelled](Error::Respelled) is an error, since its sample would be lost.
    pub fn locate(&self, ids: &[SampleId]) -> Result<Vec<Option<usize>>, Error> {
        Index::new(self).locate(ids.iter().map(index::name))
    }

    /// For each of these samples, its row in `other`, which must hold the same samples.
    pub fn rows_in(&self, other: &Samples) -> Result<Vec<usize>, Error> {
        let rows = other.locate(self)?;
        let (mut lacking, mut matched) = (Vec::new(), vec![false; other.len()]);
        for (id, row) in self.iter().zip(&rows) {
            if row.is_none_or(|row| std::mem::replace(&mut matched[row], true)) {
                lacking.push(id.clone());
            }
        }
        let unmatched = other.iter().zip(matched).filter(|(_, matched)| !matched);
        let extra: Vec<_> = unmatched.map(|(id, _)| id.clone()).collect();
        if lacking.is_empty() && extra.is_empty() {
            Ok(rows.into_iter().flatten().collect())
        } else {
            Err(Error::Different { lacking, extra })
        }
    }
}

impl Deref for Samples {
    type Target = [SampleId];

    fn deref(&self) -> &[SampleId] {
        &self.0
    }
}
