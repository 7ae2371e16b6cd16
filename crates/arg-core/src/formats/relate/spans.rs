//! Where each tree lies, from the SNPs of a `.mut` file.

use std::ops::Range;

use base::FileError;
use base::text::Lines;
use base::words::count;

use crate::gaps::GapFinder;

/// A tree starts halfway between its first SNP and the one before. The first starts at 0, and the
/// last ends just past the last SNP.
#[derive(Debug, Clone)]
pub struct Spans {
    /// Each tree's first SNP and start, and then the end.
    starts: Vec<(usize, f64)>,
    pub sites: usize,
    pub gaps: Vec<Range<f64>>,
}

impl Spans {
    /// Reads the SNPs of `trees` trees.
    pub fn read(mut lines: Lines, trees: usize) -> Result<Self, FileError> {
        let (mut line, mut starts, mut finder) = (Vec::new(), Vec::new(), GapFinder::default());
        let (mut sites, mut covered) = (0, 0.0..0.0);
        lines.require_ending();
        lines.read_nonblank(&mut line)?;
        while lines.read_nonblank(&mut line)? {
            let fault = |message| Err(FileError::at_line(lines.number(), message));
            let Some((position, tree)) = position_and_tree(&line) else {
                return fault("this is not snp;position;distance;id;tree;…, so the file is cut short or corrupt".to_owned());
            };
            if position < covered.end {
                return fault(
                    "the position is less than the one before it; give one chromosome, in order"
                        .into(),
                );
            }
            if tree >= trees || !(starts.len()..=starts.len() + 1).contains(&(tree + 1)) {
                return fault(format!(
                    "tree {tree} is out of order, or past the .anc file's {}; give the .anc and .mut of one run",
                    count(trees, "tree")
                ));
            }
            if sites == 0 {
                covered.start = position;
                starts.push((0, 0.0));
            } else if tree == starts.len() {
                let middle = covered.end.midpoint(position);
                starts.push((sites, middle));
                finder.stretch(covered.end..middle);
                finder.stretch(middle..position);
            } else {
                finder.stretch(covered.end..position);
            }
            (sites, covered.end) = (sites + 1, position);
        }
        if starts.len() < trees {
            return Err(FileError::new(format!(
                "the SNPs are in {} and the .anc file has {trees}; this file is cut short or from another run",
                count(starts.len(), "tree")
            )));
        }
        starts.push((sites, covered.end + 1.0));
        // Relate stretches its first tree back to 0, however far that is.
        let lead = Some(0.0..covered.start).filter(|lead| !lead.is_empty());
        let gaps = lead.into_iter().chain(finder.finish(sites, covered)).collect();
        Ok(Self { starts, sites, gaps })
    }

    pub fn first_snp(&self, tree: usize) -> usize {
        self.starts[tree].0
    }

    pub fn interval(&self, tree: usize) -> Range<f64> {
        self.starts[tree].1..self.starts[tree + 1].1
    }
}

fn position_and_tree(line: &[u8]) -> Option<(f64, usize)> {
    let mut cells =
        line.split(|&byte| byte == b';').map(|cell| str::from_utf8(cell.trim_ascii()).ok());
    let (position, tree) =
        (cells.nth(1)??.parse::<u64>().ok()?, cells.nth(2)??.parse::<u32>().ok()?);
    cells.next().map(|_| (position as f64, tree as usize))
}
