//! The text files beside PLINK's calls: `.fam` or `.psam`, and `.bim` or `.pvar`.

use base::table::{Row, Separator, Table};
use base::text::Lines;
use base::words::{count, quoted};
use base::{FileError, InFile};
use samples::{SampleId, Samples};

use super::Input;
use crate::source::counted;
use crate::{Genotypes, Reader, Sex, Source, Variant};

/// Sets the words of the next variant, given its number.
pub type Decoder = Box<dyn FnMut(usize, &mut [u64]) -> Result<(), FileError> + Send>;

/// Checks a file of calls against the other two, and starts to read it.
type Start = fn(&FileSet) -> Result<Decoder, FileError>;

pub struct FileSet {
    pub calls: Input,
    pub samples: Samples,
    pub variants: usize,
    sexes: Vec<Option<Sex>>,
    variant_file: Input,
    sample_file: Input,
    start: Start,
}

pub fn open(inputs: [Input; 3], start: Start) -> Result<Genotypes, FileError> {
    let [calls, variant_file, sample_file] = inputs.clone();
    let (samples, sexes) = read_samples(&sample_file).in_file(sample_file.name())?;
    let variants = count_variants(&variant_file).in_file(variant_file.name())?;
    let set = FileSet { calls, samples, variants, sexes, variant_file, sample_file, start };
    drop(set.reader()?);
    Ok(Genotypes::new(set).reading(&inputs))
}

impl FileSet {
    /// What the two text files list, for an error about a file that does not fit them.
    pub fn listed(&self) -> String {
        let (samples, variants) =
            (count(self.samples.len(), "sample"), count(self.variants, "variant"));
        let names = [&self.sample_file, &self.variant_file].map(|input| input.name().display());
        format!("the {samples} of {} and the {variants} of {}", names[0], names[1])
    }
}

impl Source for FileSet {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn sex(&self, sample: usize) -> Option<Sex> {
        self.sexes[sample]
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        let mut decode = (self.start)(self).in_file(self.calls.name())?;
        let name = self.variant_file.name();
        let table = Table::with_separator(self.variant_file.open()?, Separator::Blanks);
        let mut variants =
            Variants { table: table.in_file(name)?, row: Row::default(), columns: None };
        Ok(counted(self.variants, move |index, block| {
            let mut decoded = Ok(());
            block.push_with(variants.next().in_file(name)?, |words| decoded = decode(index, words));
            decoded.in_file(self.calls.name())
        }))
    }
}

fn read_samples(input: &Input) -> Result<(Samples, Vec<Option<Sex>>), FileError> {
    let mut table = Table::new(input.open()?)?;
    if base::output::without_suffix(input.name(), ".psam").is_some() {
        // Its last cell may be an ID, where a .fam's does not matter.
        table.require_ending();
    }
    let titles = table.skip_title();
    let mut rows = table.rows()?;
    // A first sample with a cell too few looks like a title, and dropping it would shift all IDs.
    if let Some(row) = titles.iter().find(|row| row.len() > 3 && row.parse(row.len() - 1).is_some())
    {
        return Err(row.error("this line has other columns than the rest; mend or remove it"));
    }
    rows.retain(|row| !row.cell(0).starts_with("##"));
    let header = rows.first().filter(|row| matches!(row.find(&["iid"]), Some(0 | 1)));
    let (fid, iid, sex, least) = match header {
        Some(row) => (row.find(&["fid"]), row.find(&["iid"]).unwrap_or(0), row.find(&["sex"]), 1),
        None => (Some(0), 1, Some(4), 5),
    };
    let body = &rows[usize::from(header.is_some())..];
    if let Some(row) = body.iter().find(|row| row.len() < least || row.cell(iid).is_empty()) {
        return Err(row.error("a sample's line needs FID, IID, father, mother and sex; mend it"));
    }
    if body.is_empty() {
        return Err(FileError::new("no sample is listed; make the file set again"));
    }
    let id = |row: &Row| SampleId::with_family(fid.map_or("", |fid| row.cell(fid)), row.cell(iid));
    let sex = |row: &Row| match row.cell(sex?).to_ascii_lowercase().as_str() {
        "1" | "m" | "male" => Some(Sex::Male),
        "2" | "f" | "female" => Some(Sex::Female),
        _ => None,
    };
    let samples = Samples::new(body.iter().map(id)).map_err(FileError::new)?;
    Ok((samples, body.iter().map(sex).collect()))
}

fn count_variants(input: &Input) -> Result<usize, FileError> {
    let (mut lines, mut line, mut variants) = (Lines::new(input.open()?)?, Vec::new(), 0);
    while lines.read_nonblank(&mut line)? {
        variants += usize::from(!line.trim_ascii_start().starts_with(b"#"));
    }
    Ok(variants)
}

struct Variants {
    table: Table<'static>,
    row: Row,
    columns: Option<Columns>,
}

#[derive(Clone, Copy)]
struct Columns {
    /// Chromosome, position, ID, reference and alternate.
    main: [usize; 5],
    filter: Option<usize>,
}

impl Variants {
    fn next(&mut self) -> Result<Variant, FileError> {
        let row = &mut self.row;
        loop {
            if !self.table.read(row)? {
                return Err(FileError::new("the file has lost lines; make the file set again"));
            }
            if !row.cell(0).starts_with('#') {
                break;
            }
            if row.cell(0).eq_ignore_ascii_case("#CHROM") {
                let mut main = [0; 5];
                for (column, name) in main.iter_mut().zip(["CHROM", "POS", "ID", "REF", "ALT"]) {
                    let lacking = || row.error(format!("the header has no {name} column; add it"));
                    *column = row.find(&[name]).ok_or_else(lacking)?;
                }
                self.columns = Some(Columns { main, filter: row.find(&["FILTER"]) });
            }
        }
        // A .bim may lack the column of centimorgans.
        let main = if row.len() == 5 { [0, 2, 1, 4, 3] } else { [0, 3, 1, 5, 4] };
        let Columns { main, filter } = *self.columns.get_or_insert(Columns { main, filter: None });
        if main.iter().any(|&column| column >= row.len()) {
            return Err(row.error(
                "a variant's line needs a chromosome, ID, position and two alleles, with tabs or \
                 blanks between them; mend it",
            ));
        }
        let [chromosome, position, id, reference, alternate] = main.map(|column| row.cell(column));
        let Some(position) = row.whole(main[1]) else {
            let found = quoted(position);
            return Err(row.error(format!("the position {found} is not a whole number from 0 up")));
        };
        Ok(Variant {
            chromosome: chromosome.into(),
            position,
            id: id.into(),
            reference: reference.into(),
            alternate: alternate.into(),
            haploid: false,
            failed: filter.is_some_and(|column| !matches!(row.cell(column), "PASS" | ".")),
        })
    }
}

/// Sets words from the bytes of `samples` packed calls.
pub fn read_packed(
    reader: &mut impl std::io::Read,
    samples: usize,
    words: &mut [u64],
) -> std::io::Result<()> {
    reader.read_exact(&mut bytemuck::cast_slice_mut(words)[..samples.div_ceil(4)])?;
    words.iter_mut().for_each(|word| *word = u64::from_le(*word));
    Ok(())
}
