//! Looking samples up by ID.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{Error, SampleId};

/// An FID, which is empty if there is none, and an IID.
pub(crate) type Name<'a> = (&'a str, &'a str);

pub(crate) fn name(id: &SampleId) -> Name<'_> {
    (id.fid.as_deref().unwrap_or(""), &id.iid)
}

pub(crate) struct Index<'a> {
    samples: &'a [SampleId],
    /// For each IID, the first sample that has it, and whether that is the only one.
    by_iid: FxHashMap<&'a str, (usize, bool)>,
    /// The later samples with such an IID.
    later: FxHashMap<Name<'a>, usize>,
    with_blanks: bool,
}

impl<'a> Index<'a> {
    pub fn new(samples: &'a [SampleId]) -> Self {
        let mut by_iid = FxHashMap::with_capacity_and_hasher(samples.len(), Default::default());
        let mut later = FxHashMap::default();
        for (row, id) in samples.iter().enumerate() {
            match by_iid.entry(id.iid.as_str()) {
                Entry::Vacant(first) => drop(first.insert((row, true))),
                Entry::Occupied(mut first) => {
                    first.get_mut().1 = false;
                    later.insert(name(id), row);
                }
            }
        }
        Self { samples, by_iid, later, with_blanks: samples.iter().any(|id| id.iid.contains(' ')) }
    }

    /// The sample with just this FID and IID.
    pub fn exact(&self, (fid, iid): Name) -> Option<usize> {
        let &(first, only) = self.by_iid.get(iid)?;
        match name(&self.samples[first]).0 == fid {
            true => Some(first),
            false if only => None,
            false => self.later.get(&(fid, iid)).copied(),
        }
    }

    /// The first sample with this IID, in any family, or else the one whose name both IDs spell.
    #[cfg(feature = "files")]
    pub fn any_family(&self, name: Name) -> Option<usize> {
        self.by_iid.get(name.1).map(|&(first, _)| first).or_else(|| self.spelled(name))
    }

    fn spelled(&self, (fid, iid): Name) -> Option<usize> {
        self.with_blanks.then(|| self.exact(("", &format!("{fid} {iid}"))))?
    }

    /// As [`Samples::locate`](crate::Samples::locate).
    pub fn locate<'n>(
        &self,
        names: impl Iterator<Item = Name<'n>>,
    ) -> Result<Vec<Option<usize>>, Error> {
        // "F1 a" and "F2 a" are two people, and cannot both be the family-less sample "a".
        let mut claims = FxHashMap::default();
        let locate = |name @ (fid, iid): Name<'n>| match self.exact(name) {
            Some(row) => Ok(Some(row)),
            None if fid.is_empty() => match self.by_iid.get(iid) {
                Some((_, false)) => Err(Error::Ambiguous(iid.into())),
                found => Ok(found.map(|&(row, _)| row)),
            },
            None => {
                let row = self.spelled(name).or_else(|| self.exact(("", iid)));
                match row.and_then(|row| claims.insert(row, name)) {
                    Some(other) if other != name => Err(Error::Ambiguous(iid.into())),
                    _ => Ok(row),
                }
            }
        };
        names.map(locate).collect()
    }
}
