//! An ordered set of samples, and the rule that joins IDs to it.

use std::ops::Deref;
use std::sync::Arc;

use base::words::{count, examples, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::SampleId;

/// Why samples cannot be told apart or joined.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// One ID names two samples of a set.
    #[error("the sample {} is named twice; give each sample its own ID", quoted(.0))]
    Duplicate(SampleId),
    /// An ID fits several samples.
    #[error("the ID {} fits several samples; give both FID and IID", quoted(.0))]
    Ambiguous(SampleId),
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
        let mut seen = FxHashSet::default();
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
    pub fn locate(&self, ids: &[SampleId]) -> Result<Vec<Option<usize>>, Error> {
        let exact: FxHashMap<&SampleId, usize> = self.iter().zip(0..).collect();
        // Per IID, the first row that has it and whether that is the only one.
        let mut by_iid = FxHashMap::<&str, (usize, bool)>::default();
        for (row, id) in self.iter().enumerate() {
            by_iid.entry(&id.iid).and_modify(|(_, only)| *only = false).or_insert((row, true));
        }
        let locate = |id: &SampleId| match (exact.get(id), &id.fid) {
            (Some(&row), _) => Ok(Some(row)),
            (None, Some(_)) => {
                let without_family = |name: &str| exact.get(&SampleId::new(name)).copied();
                Ok(without_family(&id.to_string()).or_else(|| without_family(&id.iid)))
            }
            (None, None) => match by_iid.get(id.iid.as_str()) {
                Some((_, false)) => Err(Error::Ambiguous(id.clone())),
                found => Ok(found.map(|&(row, _)| row)),
            },
        };
        let rows: Vec<_> = ids.iter().map(locate).collect::<Result<_, _>>()?;
        // "F1 a" and "F2 a" are two people, and cannot both be the family-less sample "a".
        let mut claimed: Vec<Option<&SampleId>> = vec![None; self.len()];
        for (id, row) in ids.iter().zip(&rows).filter(|(id, _)| id.fid.is_some()) {
            if row.and_then(|row| claimed[row].replace(id)).is_some_and(|other| other != id) {
                return Err(Error::Ambiguous(SampleId::new(&id.iid)));
            }
        }
        Ok(rows)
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
