//! Rtab: a row for each gene, with 1 under the samples that have it and 0 under the others.

use base::table::{Row, Table, is_missing};
use base::text::Stream;
use base::words::{count, quoted};
use base::{FileError, InFile};
use samples::Samples;

use super::Input;
use crate::block::pack;
use crate::{Block, Genotypes, MISSING, Reader, Source, Variant};

/// Opens a table. Each gene is a haploid variant, with no position, on chromosome `0`.
pub fn open(input: Input) -> Result<Genotypes, FileError> {
    let (samples, ..) = start(input.open()?).in_file(input.name())?;
    Ok(Genotypes::new(Rtab { input: input.clone(), samples }).reading([&input]))
}

struct Rtab {
    input: Input,
    samples: Samples,
}

/// The samples, the first gene's row, and the rest of the table.
fn start(raw: Stream<'static>) -> Result<(Samples, Row, Table<'static>), FileError> {
    let mut table = Table::new(raw)?;
    table.skip_title();
    let (mut header, mut row) = (Row::default(), Row::default());
    // A spreadsheet pads a title to the table's width, and a header has a sample at least.
    while table.read(&mut header)? && header.len() == 1 {}
    if header.len() < 2 || !table.read(&mut row)? {
        return Err(FileError::new("an Rtab needs a row of sample names, and a row for each gene"));
    }
    // R leaves out the corner cell.
    let names = header.cells().skip(usize::from(row.len() != header.len() + 1));
    if names.clone().any(str::is_empty) {
        return Err(header.error("a sample has no name; fill it in"));
    }
    Ok((Samples::new(names).map_err(|error| header.error(error))?, row, table))
}

impl Source for Rtab {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        self.input.reader(|raw| {
            let ((_, mut row, mut table), mut more) = (start(raw)?, true);
            Ok(move |block: &mut Block| {
                while more && block.len() < block.batch() {
                    push(&row, block)?;
                    // An empty last cell is a missing value, unless the file stops there.
                    if row.len() <= block.samples() {
                        table.require_ending();
                    }
                    more = table.read(&mut row)?;
                }
                Ok(())
            })
        })
    }
}

fn push(row: &Row, block: &mut Block) -> Result<(), FileError> {
    if !(row.len()..=row.cells_written()).contains(&(block.samples() + 1)) {
        let (found, named) = (count(row.len() - 1, "value"), count(block.samples(), "sample"));
        return Err(row.error(format!(
            "this row has {found} for {named}; is the file cut short? Write . for a missing value"
        )));
    }
    let call = |column| match row.cell(column) {
        "0" => Ok(0),
        "1" => Ok(2),
        cell if is_missing(cell) => Ok(MISSING),
        _ if let Some(value @ (0.0 | 1.0)) = row.parse(column) => Ok(2 * value as u8),
        other => Err(row.error(format!(
            "column {} holds {}; write 1 for present, 0 for absent or . for missing",
            column + 1,
            quoted(other)
        ))),
    };
    let calls: Vec<_> = (1..=block.samples()).map(call).collect::<Result<_, _>>()?;
    let variant = Variant { haploid: true, ..Variant::new("0", 0, row.cell(0)) };
    block.push_with(variant, |words| pack(&calls, words));
    Ok(())
}
