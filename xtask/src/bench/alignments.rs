//! Making alignments for the benchmarks and the studies.

use super::peers::Peers;

/// A name and its sequence.
pub type Record = (String, Vec<u8>);

impl Peers<'_> {
    /// Writes one coalescent tree, in which a pair meets after 0.5 on average.
    pub fn coalescent(&self, tips: usize, seed: usize, file: &str) -> anyhow::Result<()> {
        let model = "--ploidy 1 --length 1 --ne 0.5 --recombination-rate 0";
        self.argkin(&format!("sim arg --individuals {tips} {model} --seed {seed} -o {file}"))
            .map(drop)
    }

    pub fn sequences(&self, fasta: &str) -> anyhow::Result<Vec<Record>> {
        let record = |record: &str| {
            let mut lines = record.lines();
            (lines.next().unwrap_or_default().to_owned(), lines.flat_map(str::bytes).collect())
        };
        Ok(self.shell.read_file(fasta)?.split('>').skip(1).map(record).collect())
    }

    pub fn variable_sites(records: &[Record]) -> Vec<usize> {
        let first = &records[0].1;
        (0..first.len())
            .filter(|&site| records.iter().any(|(_, row)| row[site] != first[site]))
            .collect()
    }

    pub fn write_columns(
        &self,
        fasta: &str,
        records: &[Record],
        columns: &[usize],
    ) -> anyhow::Result<()> {
        let text = |(name, row): &Record| {
            format!(
                ">{name}\n{}\n",
                String::from_iter(columns.iter().map(|&site| char::from(row[site])))
            )
        };
        Ok(self.shell.write_file(fasta, String::from_iter(records.iter().map(text)))?)
    }
}
