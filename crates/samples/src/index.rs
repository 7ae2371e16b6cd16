//! Looking samples up by ID.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{Error, SampleId, likeness};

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
        names: impl Iterator<Item = Name<'n>> + Clone,
    ) -> Result<Vec<Option<usize>>, Error> {
        let rows = self.rows(names.clone())?;
        self.check_spelling(
            names.zip(&rows).filter(|(_, row)| row.is_none()).map(|(name, _)| name),
            &rows,
        )?;
        Ok(rows)
    }

    /// Fails if one of the `unknown` names is like a sample that is not among `rows`.
    fn check_spelling<'n>(
        &self,
        unknown: impl Iterator<Item = Name<'n>>,
        rows: &[Option<usize>],
    ) -> Result<(), Error> {
        let mut unknown = unknown.peekable();
        if unknown.peek().is_none() {
            return Ok(());
        }
        let mut is_free = vec![true; self.samples.len()];
        rows.iter().flatten().for_each(|&row| is_free[row] = false);
        // Each is found in its family, and by a name with no family.
        let mut free = FxHashMap::default();
        for (id, _) in self.samples.iter().zip(is_free).filter(|&(_, is_free)| is_free) {
            let iid = likeness(&id.iid);
            free.insert((None, iid.clone()), id);
            free.insert((Some(likeness(name(id).0)), iid), id);
        }
        let twin = |(fid, iid): Name| {
            // FASTA ends a name at its first blank, and people write remarks after an ID.
            let word = iid.split([' ', ',', ';']).next().filter(|word| word.len() < iid.len());
            let within = |family: Option<String>| {
                let mut forms = [iid].into_iter().chain(word);
                forms.find_map(|form| free.get(&(family.clone(), likeness(form))))
            };
            let known = match fid {
                "" => within(None),
                _ => within(Some(likeness(fid))).or_else(|| within(Some(String::new()))),
            };
            Some(Error::Respelled {
                known: (*known?).clone(),
                listed: SampleId::with_family(fid, iid),
            })
        };
        unknown.take_while(|_| !free.is_empty()).find_map(twin).map_or(Ok(()), Err)
    }

    /// As [`locate`](Self::locate), whatever the other names look like.
    pub fn rows<'n>(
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
