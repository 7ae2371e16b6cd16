//! Kinship lists as NAToRA takes them: ID, ID and kinship, with tabs and no header.

use std::io::{self, BufWriter, Write};

use grm_core::{Kind, Pairs};
use rustc_hash::FxHashSet;

/// Writes each pair once. A pedigree's relationships are halved into kinships. Where families
/// reuse an IID, every ID is written as `FID_IID`.
pub fn write(pairs: &Pairs, writer: impl Write) -> io::Result<()> {
    let scale = if pairs.kind == Kind::Pedigree { 0.5 } else { 1.0 };
    let iids: FxHashSet<_> = pairs.samples.iter().map(|id| &id.iid).collect();
    let name = |id: &samples::SampleId| match &id.fid {
        Some(fid) if iids.len() < pairs.samples.len() => format!("{fid}_{}\t", id.iid),
        _ => format!("{}\t", id.iid),
    };
    let names: arg_core::Ragged = pairs.samples.iter().map(name).collect();
    let (mut writer, mut digits) = (BufWriter::with_capacity(1 << 18, writer), zmij::Buffer::new());
    for pair in &pairs.pairs {
        writer.write_all(names.get(pair.i as usize))?;
        writer.write_all(names.get(pair.j as usize))?;
        writer.write_all(digits.format(scale * pair.value).as_bytes())?;
        writer.write_all(b"\n")?;
    }
    writer.flush()
}
