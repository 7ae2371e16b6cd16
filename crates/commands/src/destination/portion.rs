//! Which rows of a matrix to compute, and how many at a time.

use std::ops::Range;

use base::memory;
use base::words::bytes;
use grm_core::{Shard, Trapezoid};

use crate::ranges;

/// What the program takes before it reads anything, and what writing takes.
const BASE_BYTES: f64 = 40e6;
/// A sample's names, in the forms that are held at one time, and its columns of the write buffers.
const BYTES_PER_SAMPLE: f64 = 1500.0;
/// Unless memory is asked for, a pass takes no less than this, whatever the rest is thought to need.
const LEAST_ROOM: f64 = 200e6;
/// Nor more than this for a list of pairs, which should not cost what the whole matrix does.
const LIST_ROOM: f64 = 2e9;
/// A pass has room for at least this many rows.
const FEWEST_ROWS: usize = 64;

/// How a matrix is cut up, for a cluster or a small machine.
#[derive(Debug, Clone, Copy, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "In pieces")]
pub struct Portion {
    /// Compute only the I-th of N bands of rows, which cost alike; argkin merge joins them
    #[arg(long, value_name = "I/N")]
    pub part: Option<Shard>,
    /// Stay within this memory, such as 2G or 500M, by reading the input once for each run of rows
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<f64>,
}

/// Decimal units are the smaller, so a limit that was meant in binary ones is kept too.
fn size(text: &str) -> Result<f64, String> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let parse = |(unit, bytes)| Some(ranges::number(text.strip_suffix(unit)?).ok()? * bytes);
    let size = [('K', 1e3), ('M', 1e6), ('G', 1e9), ('T', 1e12)].into_iter().find_map(parse);
    size.filter(|&size| size > 0.0)
        .ok_or_else(|| "give a size with its unit, as in 2G or 500M".into())
}

/// The bytes that a computation takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Needs {
    /// Whichever rows it computes.
    pub fixed: f64,
    /// For each entry of those rows.
    pub entry: f64,
}

/// The memory that passes are fitted to.
#[derive(Debug, Clone, Copy)]
pub(super) enum Budget {
    Asked(f64),
    Available {
        bytes: f64,
        most_room: f64,
    },
    /// A pipe can be read only once.
    OnePass,
}

impl Budget {
    pub fn available(is_list: bool) -> Self {
        let most_room = if is_list { LIST_ROOM } else { f64::INFINITY };
        Self::Available { bytes: 0.8 * memory::available(), most_room }
    }

    /// Cuts `rows`, of `n` in all, into as few runs as fit. There is always one.
    pub fn passes(
        self,
        rows: Range<usize>,
        n: usize,
        needs: Needs,
    ) -> Result<Vec<Range<usize>>, String> {
        let fixed = BASE_BYTES + BYTES_PER_SAMPLE * n as f64 + needs.fixed;
        let least = needs.entry * (FEWEST_ROWS * n) as f64;
        let room = match self {
            Self::Asked(asked) if asked < fixed + least => {
                let (asked, least) = (bytes(asked), ((fixed + least) / 1e6).ceil());
                return Err(format!(
                    "--memory {asked} is too little for this input on these threads; give at \
                     least {least}M"
                ));
            }
            Self::Asked(asked) => asked - fixed,
            Self::Available { bytes, most_room } => (bytes - fixed).clamp(LEAST_ROOM, most_room),
            Self::OnePass => f64::INFINITY,
        };
        let cost = |rows: Range<usize>| needs.entry * Trapezoid::entries(&rows) as f64;
        let mut passes = Vec::new();
        let mut start = rows.start;
        for end in rows.start + 1..rows.end {
            if cost(start..end + 1) > room {
                passes.push(std::mem::replace(&mut start, end)..end);
            }
        }
        passes.push(start..rows.end);
        Ok(passes)
    }
}

#[test]
fn passes_cover_the_rows_and_fill_the_room() {
    let (n, needs) = (10_000, Needs { fixed: 45e6, entry: 8.0 });
    let passes = Budget::Asked(size("150mb").unwrap()).passes(3000..9000, n, needs).unwrap();
    // 288 MB of entries, in 50 MB of room.
    assert_eq!((passes.len(), passes[0].start, passes[5].end), (6, 3000, 9000));
    assert!(passes.array_windows().all(|[a, b]| a.end == b.start));
    assert!(passes.iter().all(|rows| Trapezoid::bytes(rows) <= 50e6));
    assert!(Budget::Asked(100e6).passes(0..n, n, needs).unwrap_err().contains("106M"));
    assert!(size("2000").is_err() && size("-1G").is_err());
}
