//! The ancestral material of a lineage, as a sorted list of disjoint segments.

use std::hint::select_unpredictable;

/// The bases `left..right`, whose latest recorded carrier is `node`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Segment {
    pub left: u32,
    pub right: u32,
    pub node: u32,
}

/// Appends a segment, or lengthens the last if it continues that.
fn push(segments: &mut Vec<Segment>, next: Segment) {
    match segments.last_mut() {
        Some(last) if last.right == next.left && last.node == next.node => last.right = next.right,
        _ => segments.push(next),
    }
}

/// Moves the bases from `breakpoint` on, which must be some but not all, into the empty `tail`.
pub fn split(segments: &mut Vec<Segment>, breakpoint: u32, tail: &mut Vec<Segment>) {
    let first = segments.partition_point(|segment| segment.right <= breakpoint);
    tail.extend_from_slice(&segments[first..]);
    let straddles = segments[first].left < breakpoint;
    tail[0].left = tail[0].left.max(breakpoint);
    segments[first].right = breakpoint;
    segments.truncate(first + usize::from(straddles));
}

/// Fills `merged` with the material of a common ancestor. The bases that both lineages carry
/// coalesce in the node `parent`, and `edges` gets them by child and position, squashed.
pub fn merge(
    [a, b]: [&mut [Segment]; 2],
    parent: u32,
    merged: &mut Vec<Segment>,
    edges: &mut Vec<Segment>,
) {
    edges.clear();
    let (mut i, mut j) = interleave(a, b, merged);
    while let (Some(x), Some(y)) = (a.get_mut(i), b.get_mut(j)) {
        if x.left == y.left {
            let shared = Segment { right: x.right.min(y.right), ..*x };
            edges.extend([shared, Segment { node: y.node, ..shared }]);
            push(merged, Segment { node: parent, ..shared });
            (x.left, y.left) = (shared.right, shared.right);
        } else {
            let (first, second) = if x.left < y.left { (&mut *x, &*y) } else { (&mut *y, &*x) };
            let alone = Segment { right: first.right.min(second.left), ..*first };
            push(merged, alone);
            first.left = alone.right;
        }
        i += usize::from(x.left == x.right);
        j += usize::from(y.left == y.right);
    }
    if let Some((&next, rest)) = a[i..].split_first().or(b[j..].split_first()) {
        push(merged, next);
        merged.extend_from_slice(rest);
    }
    edges.sort_unstable_by_key(|edge| u64::from(edge.node) << 32 | u64::from(edge.left));
    edges.dedup_by(|next, last| {
        let continues = last.right == next.left && last.node == next.node;
        if continues {
            last.right = next.right;
        }
        continues
    });
}

/// Fills `merged` with the leading segments of `a` and `b` up to the first that meets one of the
/// other list, and returns how many it took of each. Most pairs of lineages never meet, and which
/// comes next is a coin toss, so this loop has no branch for it.
fn interleave(a: &[Segment], b: &[Segment], merged: &mut Vec<Segment>) -> (usize, usize) {
    merged.clear();
    // Distant lineages are common too, and need no comparisons.
    if a[a.len() - 1].right < b[0].left {
        merged.extend_from_slice(a);
        return (a.len(), 0);
    } else if b[b.len() - 1].right < a[0].left {
        merged.extend_from_slice(b);
        return (0, b.len());
    }
    let (mut i, mut j) = (0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j))
        && (x.right < y.left) | (y.right < x.left)
    {
        let is_first = x.left < y.left;
        merged.push(*select_unpredictable(is_first, x, y));
        (i, j) = (i + usize::from(is_first), j + usize::from(!is_first));
    }
    (i, j)
}

/// The stretches that only one of `segments` covers, from left to right.
pub fn covered_once<'a>(segments: impl Iterator<Item = &'a Segment>) -> Vec<(u32, u32)> {
    let (mut lefts, mut rights): (Vec<_>, Vec<_>) = segments.map(|s| (s.left, s.right)).unzip();
    lefts.sort_unstable();
    rights.sort_unstable();
    // A base is covered once if, for some i, i + 1 segments start by it and i of them have ended.
    let stretch = |i: usize| {
        let ended = i.checked_sub(1).map_or(0, |before| rights[before]);
        let next = lefts.get(i + 1).copied().unwrap_or(u32::MAX);
        (lefts[i].max(ended), rights[i].min(next))
    };
    (0..lefts.len()).map(stretch).filter(|(left, right)| left < right).collect()
}

/// Fills `kept` with `segments` less the sorted `stretches`, each of which lies within a segment
/// or outside all of them.
pub fn subtract(segments: &[Segment], stretches: &[(u32, u32)], kept: &mut Vec<Segment>) {
    kept.clear();
    for &(mut segment) in segments {
        let first = stretches.partition_point(|&(_, right)| right <= segment.left);
        let end = segment.right;
        for &(left, right) in stretches[first..].iter().take_while(|&&(left, _)| left < end) {
            kept.extend((segment.left < left).then_some(Segment { right: left, ..segment }));
            segment.left = right;
        }
        kept.extend((segment.left < end).then_some(segment));
    }
}
