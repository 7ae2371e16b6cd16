//! Simulated traits as tab-separated tables.

use std::io::{self, BufWriter, Write};

use crate::{Effect, Phenotypes};

/// Writes `FID`, `IID` and `trait`, as PLINK and GCTA take them: controls are 1 and cases 2.
pub fn write(phenotypes: &Phenotypes, writer: impl Write) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    writeln!(writer, "FID\tIID\ttrait")?;
    for (row, id) in phenotypes.samples.iter().enumerate() {
        let code = phenotypes.cases.as_ref().map(|cases| 1.0 + f64::from(cases[row]));
        writeln!(
            writer,
            "{}\t{}\t{}",
            id.fid_or_zero(),
            id.iid,
            code.unwrap_or(phenotypes.values[row])
        )?;
    }
    writer.flush()
}

/// Writes the causal variants, under the column names of the GWAS Catalog.
pub fn write_effects(effects: &[Effect], writer: impl Write) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    writeln!(
        writer,
        "id\tchromosome\tbase_pair_location\teffect_allele\tother_allele\tbeta\t\
         effect_allele_frequency"
    )?;
    for Effect { variant, frequency, beta } in effects {
        let genotypes::Variant { chromosome, position, alternate, reference, .. } = variant;
        writeln!(
            writer,
            "{variant}\t{chromosome}\t{position}\t{alternate}\t{reference}\t{beta}\t{frequency}"
        )?;
    }
    writer.flush()
}
