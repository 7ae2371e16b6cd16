//! Finding out, before the run, whether lineages could stay apart for ever.

use super::timeline::{Change, Kind};
use crate::{Demography, Error};

/// Fails unless some deme can in the end be reached from every deme that a lineage may be in.
pub fn check(model: &Demography, timeline: &[Change]) -> Result<(), Error> {
    let count = model.demes.len();
    let (mut occupied, mut routes) = (vec![false; count], vec![&[][..]; count]);
    for moment in timeline.chunk_by(|a, b| a.time == b.time) {
        for Change { deme, kind, .. } in moment {
            match kind {
                Kind::Sample(_) => occupied[*deme] = true,
                Kind::Move(to) if std::mem::take(&mut occupied[*deme]) => {
                    to.demes.iter().for_each(|&other| occupied[other] = true);
                }
                Kind::Migration(to) => routes[*deme] = &to.demes,
                _ => {}
            }
        }
        if moment.iter().any(|change| !matches!(change.kind, Kind::Size(_))) {
            flood(&routes, marked(&occupied).collect(), &mut occupied);
        }
    }

    let mut reversed = vec![Vec::new(); count];
    for deme in marked(&occupied) {
        routes[deme].iter().for_each(|&other| reversed[other].push(deme));
    }
    // Against the routes, the last deme to start a new flood is in a group with no way out.
    let (mut seen, mut sink) = (vec![false; count], 0);
    for deme in marked(&occupied) {
        if !seen[deme] {
            flood(&reversed, vec![deme], &mut seen);
            sink = deme;
        }
    }
    let mut reaches_sink = vec![false; count];
    flood(&reversed, vec![sink], &mut reaches_sink);
    let name = |deme: usize| model.demes[deme].name.clone();
    let apart = marked(&occupied).find(|&deme| !reaches_sink[deme]);
    apart.map_or(Ok(()), |deme| Err(Error::NeverMeet(name(deme), name(sink))))
}

fn marked(marks: &[bool]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(|&deme| marks[deme])
}

/// Marks the demes in `stack`, and the unmarked ones that routes lead to from them.
fn flood(routes: &[impl AsRef<[usize]>], mut stack: Vec<usize>, marks: &mut [bool]) {
    while let Some(deme) = stack.pop() {
        marks[deme] = true;
        let is_new = |&&other: &&usize| !std::mem::replace(&mut marks[other], true);
        stack.extend(routes[deme].as_ref().iter().filter(is_new));
    }
}
