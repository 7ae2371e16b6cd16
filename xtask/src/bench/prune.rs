//! Pruning: real cohorts beside NAToRA's stated times, and lists of a biobank's size.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use super::job::Rival::{Job as Own, Stated};
use super::job::{JOB, Job};
use super::peers::Peers;

type Generator = fn(&mut dyn Write) -> io::Result<()>;

pub fn prepare(peers: &Peers) -> anyhow::Result<()> {
    let lists: [(_, Generator); 4] = [
        ("families.txt", |out| related(500_000, 10, out)),
        ("families10.txt", |out| related(5_000_000, 10, out)),
        ("tangle.txt", |out| related(500_000, 500_000, out)),
        ("all.kin0", all_pairs),
    ];
    lists.into_iter().try_for_each(|(name, generate)| {
        peers.once(name, || {
            let mut out = BufWriter::new(File::create(peers.shell.current_dir().join(name))?);
            Ok(generate(&mut out).and_then(|()| out.flush())?)
        })
    })
}

/// A number below `end` that looks random (SplitMix64's mixer).
fn scrambled(index: u64, end: u64) -> u64 {
    let mix = |x: u64, (shift, factor): (u32, u64)| (x ^ x >> shift).wrapping_mul(factor);
    let rounds =
        [(32, 0x9e37_79b9_7f4a_7c15), (30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)];
    (rounds.into_iter().fold(index, mix) >> 16) % end
}

/// Two pairs for each person, drawn within groups of `group`, with IDs in no order.
fn related(people: u64, group: u64, out: &mut dyn Write) -> io::Result<()> {
    let id = |person: u64| 1_000_000 + person * 7_654_321 % people;
    (0..2 * people).try_for_each(|pair| {
        let person = pair % people;
        let other = person / group * group + (person + 1 + scrambled(pair, group - 1)) % group;
        writeln!(out, "{}\t{}\t0.{}", id(person), id(other), 1000 + scrambled(!pair, 2000))
    })
}

/// Every pair of 10,000 people, of which one in 5,000 is related.
fn all_pairs(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "#IID1\tIID2\tKINSHIP")?;
    (0..10_000).flat_map(|i| (0..i).map(move |j| (i, j))).try_for_each(|(i, j)| {
        let value = match scrambled(i << 16 | j, 5000) {
            0 => 2500,
            noise => noise / 25,
        };
        writeln!(out, "S{i}\tS{j}\t0.{value:04}")
    })
}

/// A list and cutoff of `expected.tsv`, with the seconds that NAToRA took.
macro_rules! row {
    ($list:literal, $cutoff:literal, $natora:literal) => {
        row!($list, $cutoff, &[("NAToRA, as stated", Stated($natora), Some(20.0))])
    };
    ($list:literal, $cutoff:literal, $natora:literal, hardest) => {
        row!(
            $list,
            $cutoff,
            &[("NAToRA, as stated", Stated($natora), None), ("the limit", Stated(5.0), Some(1.0))]
        )
    };
    ($list:literal, $cutoff:literal, $rivals:expr) => {
        Job {
            name: concat!("`", $list, "` at ", $cutoff),
            arguments: concat!(
                concat!("prune reference/pruning/lists/", $list, ".tsv.gz --cutoff ", $cutoff),
                concat!(" --ids reference/pruning/lists/", $list, ".ids --threads 1 -o out/k")
            ),
            rivals: $rivals,
            ..JOB
        }
    };
}

pub const JOBS: &[Job] = &[
    row!("shimaa_king", 0.0442, 0.4),
    row!("shimaa_king", 0.0884, 0.4),
    row!("shimaa_king", 0.1768, 0.4),
    row!("shimaa_pihat", 0.1768, 0.4),
    row!("hapmap_king", 0.0442, 0.4),
    row!("hapmap_king", 0.0884, 0.4),
    row!("holstein_simking", 0.0442, 4.3),
    row!("holstein_simking", 0.0884, 2.4),
    row!("mice_king", 0.0442, 7.5, hardest),
    row!("mice_king", 0.0884, 5.6, hardest),
    row!("mice_king", 0.1768, 3.9),
    row!("mice_pihat", 0.1768, 5.8, hardest),
    row!("mice_pihat", 0.3536, 3.9),
    row!("minnbreast_ped", 0.0442, 7.4),
    row!("minnbreast_ped", 0.0884, 5.1),
    row!("minnbreast_ped", 0.1768, 4.1),
    row!("holstein_ped", 0.0442, 33.4),
    row!("holstein_ped", 0.0884, 34.8),
    row!("holstein_ped", 0.1768, 16.0),
    Job {
        name: "500,000 people, a million pairs, in families",
        arguments: "prune families.txt --cutoff 0.0884 --threads 1 -o out/k",
        rivals: &[("the limit", Stated(2.0), Some(1.0))],
        ..JOB
    },
    Job {
        name: "ten times as many",
        arguments: "prune families10.txt --cutoff 0.0884 --threads 1 -o out/k",
        rivals: &[("a tenth", Own("500,000 people, a million pairs, in families"), None)],
        ..JOB
    },
    Job {
        name: "500,000 people, a million pairs at random",
        arguments: "prune tangle.txt --cutoff 0.0884 --threads 1 -o out/k",
        rivals: &[("the limit", Stated(2.0), Some(1.0))],
        ..JOB
    },
    Job {
        name: "all 50 million pairs of 10,000 people",
        arguments: "prune all.kin0 --degree 2 --threads 1 -o out/k",
        memory: Some(50e6),
        ..JOB
    },
];
