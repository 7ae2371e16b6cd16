//! The lines of an `.anc` file: two of header, then one for each tree.

use base::FileError;
use base::text::{self, Lines};
use base::words::{count, number};

use crate::Tree;

/// A tree of more haplotypes would not fit on a line.
const MOST_HAPLOTYPES: usize = 10_000_000;
const MOST_TREES: usize = 1_000_000_000;

#[derive(Debug, Clone)]
pub struct Header {
    pub haplotypes: usize,
    /// The age of each haplotype, or none if all are 0.
    pub ages: Vec<f64>,
    pub trees: usize,
}

impl Header {
    pub fn read(lines: &mut Lines) -> Result<Self, FileError> {
        let (haplotypes, ages) = numbers_after(lines, "NUM_HAPLOTYPES", MOST_HAPLOTYPES)?;
        if !ages.is_empty() && ages.len() != haplotypes {
            let message = format!(
                "{} for {haplotypes} haplotypes; give each one",
                count(ages.len(), "sample age")
            );
            return Err(FileError::at_line(lines.number(), message));
        }
        Ok(Self { haplotypes, ages, trees: numbers_after(lines, "NUM_TREES", MOST_TREES)?.0 })
    }
}

/// A header line's count, and the numbers that follow it.
fn numbers_after(
    lines: &mut Lines,
    key: &str,
    most: usize,
) -> Result<(usize, Vec<f64>), FileError> {
    let mut line = Vec::new();
    lines.read_nonblank(&mut line)?;
    let fault = |message: String| FileError::at_line(lines.number().max(1), message);
    let mut words = text::utf8(&line, lines.number())?.split_ascii_whitespace();
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case(key)) {
        return Err(fault(format!("{key} should stand here; is this Relate's .anc text?")));
    }
    let size =
        words.next().and_then(|word| word.parse().ok()).filter(|size| (1..=most).contains(size));
    let size = size.ok_or_else(|| {
        fault(format!("{key} must be from 1 to {}; is the file corrupt?", number(most)))
    })?;
    let age = |word: &str| word.parse().ok().filter(|age| (0.0..f64::INFINITY).contains(age));
    let ages = words.map(age).collect::<Option<_>>();
    Ok((
        size,
        ages.ok_or_else(|| fault("a sample age is negative or not a number; mend it".into()))?,
    ))
}

/// Parses `first_snp: parent:(length …) parent:(length …) …`, where the last node is the root.
pub fn parse_tree(mut line: &[u8], haplotypes: usize) -> Result<(usize, Tree), String> {
    let branches = 2 * haplotypes - 2;
    let misfit = |node| {
        format!(
            "node {node} is not parent:(length …), or the tree does not have the {} nodes of \
             {haplotypes} haplotypes; the file is cut short or corrupt",
            branches + 1
        )
    };
    let first_snp = integer_before(&mut line, b":").ok_or_else(|| misfit(0))?;
    let capacity = branches.min(line.len() / 4);
    let (mut parents, mut lengths) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
    for node in 0..branches {
        let (parent, length) = branch(&mut line).ok_or_else(|| misfit(node))?;
        parents.push(parent);
        lengths.push(length);
    }
    let root = line.trim_ascii().strip_prefix(b"-1:(");
    if root.is_none_or(|root| memchr::memchr(b')', root).is_none_or(|end| end + 1 < root.len())) {
        return Err(misfit(branches));
    }
    let tree = Tree::new(haplotypes, parents, lengths);
    Ok((first_snp as usize, tree.map_err(|fault| format!("{fault}; make the file again"))?))
}

#[inline]
fn branch(line: &mut &[u8]) -> Option<(u32, f64)> {
    let parent = integer_before(line, b":(")?;
    let (length, used) = fast_float2::parse_partial(*line).ok()?;
    let rest = line[used..].strip_prefix(b" ")?;
    *line = &rest[memchr::memchr(b')', rest)? + 1..];
    Some((parent, length))
}

#[inline]
fn integer_before<const N: usize>(line: &mut &[u8], mark: &[u8; N]) -> Option<u32> {
    let text = line.trim_ascii_start();
    let (mut value, mut digits) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(digits).filter(|_| digits < 9) {
        (value, digits) = (10 * value + u32::from(digit - b'0'), digits + 1);
    }
    *line = text[digits..].strip_prefix(mark).filter(|_| digits > 0)?;
    Some(value)
}
