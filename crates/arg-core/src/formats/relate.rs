//! Relate's `.anc` and `.mut` text, gzipped or not.
//!
//! Opening reads the `.mut` file, of which 16 bytes for each tree are kept. The trees are streamed
//! from the `.anc` file each time that they are needed.

mod anc;
mod spans;

use std::path::{Path, PathBuf};

use base::output::{with_suffix, without_suffix};
use base::text::Lines;
use base::words::count;
use base::{FileError, InFile};

use crate::clades::Builder;
use crate::genome::Measure;
use crate::{CladeGraph, Genealogy, Graphs, Individuals, Outline, Request};
use anc::Header;
use spans::Spans;

/// One thread inflates this much text while another parses the text before it.
const BATCH_BYTES: usize = 1 << 20;

/// A chromosome as Relate infers it.
#[derive(Debug, Clone)]
pub struct Relate {
    paths: [PathBuf; 2],
    header: Header,
    spans: Spans,
}

impl Relate {
    /// The `.anc` and `.mut` files that `path` stands for: either of them, or their prefix. Each
    /// is given whether it exists or not.
    pub fn paths(path: &Path) -> [PathBuf; 2] {
        let suffixes = [".anc.gz", ".anc", ".mut.gz", ".mut"];
        let prefix = suffixes.iter().find_map(|suffix| without_suffix(path, suffix));
        let prefix = prefix.as_deref().unwrap_or(path);
        [".anc", ".mut"].map(|suffix| {
            let (plain, gzipped) =
                (with_suffix(prefix, suffix), with_suffix(prefix, &format!("{suffix}.gz")));
            if plain == path || gzipped != path && !gzipped.exists() { plain } else { gzipped }
        })
    }

    /// Reads the `.mut` file, and the `.anc` file as far as its first tree.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let paths = Self::paths(path);
        let [anc, mutations] = &paths;
        if !mutations.exists() {
            let message =
                format!("{} is missing; Relate's two files go together", mutations.display());
            return Err(FileError::new(message).in_file(anc));
        }
        let mut lines = Lines::open(anc)?;
        let header = Header::read(&mut lines).in_file(anc)?;
        // The first tree shows that the header's size is real, before anyone allocates by it.
        let mut line = Vec::new();
        if lines.read_nonblank(&mut line).in_file(anc)? {
            anc::parse_tree(&line, header.haplotypes)
                .map_err(|e| FileError::at_line(lines.number(), e))
                .in_file(anc)?;
        }
        if line.is_empty() {
            return Err(too_few_trees(0, &header).in_file(anc));
        }
        let spans = Spans::read(Lines::open(mutations)?, header.trees).in_file(mutations)?;
        Ok(Self { paths, header, spans })
    }
}

fn too_few_trees(found: usize, header: &Header) -> FileError {
    FileError::new(format!(
        "the header promises {} and the file has {found}; it is cut short, so copy or make it again",
        count(header.trees, "tree")
    ))
}

impl Genealogy for Relate {
    fn outline(&self) -> Outline {
        Outline {
            haplotypes: self.header.haplotypes,
            trees: self.header.trees,
            sites: self.spans.sites,
            time_units: "generations".into(),
            extent: Some(0.0..self.spans.interval(self.header.trees - 1).end),
            first_tree_end: self.spans.interval(0).end,
            gaps: self.spans.gaps.clone(),
        }
    }

    fn individuals(&self) -> Individuals {
        Individuals::haploid(self.header.haplotypes)
    }

    fn clades<'a>(&'a self, request: &'a Request) -> Graphs<'a> {
        let anc = &self.paths[0];
        let mut stream = Some(Stream::new(self, request));
        Box::new(std::iter::from_fn(move || {
            let next = stream.take()?.and_then(|mut open| {
                let graph = open.next_graph()?;
                stream = (graph.done < 1.0).then_some(Ok(open));
                Ok(graph)
            });
            Some(next.in_file(anc))
        }))
    }
}

/// Lines of the `.anc` file with their numbers. The buffers are used again.
#[derive(Default)]
struct Batch {
    lines: Vec<(u64, Vec<u8>)>,
    len: usize,
}

impl Batch {
    fn fill(&mut self, lines: &mut Lines) -> Result<(), FileError> {
        let mut bytes = 0;
        self.len = 0;
        while bytes < BATCH_BYTES {
            if self.len == self.lines.len() {
                self.lines.push(Default::default());
            }
            let (number, line) = &mut self.lines[self.len];
            if !lines.read_nonblank(line)? {
                break;
            }
            (*number, bytes, self.len) = (lines.number(), bytes + line.len(), self.len + 1);
        }
        Ok(())
    }
}

/// One pass over the `.anc` file.
struct Stream<'a> {
    relate: &'a Relate,
    measure: Measure<'a>,
    builder: Builder<'a>,
    lines: Lines<'a>,
    batches: [Batch; 2],
    trees_read: usize,
}

impl<'a> Stream<'a> {
    fn new(relate: &'a Relate, request: &'a Request) -> Result<Self, FileError> {
        let (mut lines, mut batches) = (Lines::open(&relate.paths[0])?, <[Batch; 2]>::default());
        Header::read(&mut lines)?;
        batches[0].fill(&mut lines)?;
        let measure = request.genome.measure(&relate.outline());
        Ok(Self { relate, measure, builder: Builder::new(request), lines, batches, trees_read: 0 })
    }

    fn next_graph(&mut self) -> Result<CladeGraph, FileError> {
        let Self { relate, measure, builder, lines, batches, trees_read } = self;
        let Relate { header, spans, paths: [_, mutations] } = relate;
        while !builder.is_full() && batches[0].len > 0 {
            let [ready, next] = batches;
            let add = |(number, line): &(u64, Vec<u8>)| {
                let fault = |message| FileError::at_line(*number, message);
                let index = std::mem::replace(trees_read, *trees_read + 1);
                if index >= header.trees {
                    return Err(fault(format!(
                        "this tree is past the header's {}; mend the header",
                        header.trees
                    )));
                }
                let (first_snp, tree) = anc::parse_tree(line, header.haplotypes).map_err(fault)?;
                if first_snp != spans.first_snp(index) {
                    return Err(fault(format!(
                        "tree {index} starts at SNP {first_snp} here and at SNP {} in {}; give the \
                         .anc and .mut of one run",
                        spans.first_snp(index),
                        mutations.display(),
                    )));
                }
                let span = measure.span(&spans.interval(index));
                if span > 0.0 {
                    builder.add_local_tree(&tree, &tree.times(&header.ages), span);
                }
                Ok(())
            };
            let (filled, added) = rayon::join(
                || next.fill(lines),
                || ready.lines[..ready.len].iter().try_for_each(add),
            );
            added.and(filled)?;
            batches.swap(0, 1);
        }
        match batches[0].len {
            0 if *trees_read < header.trees => Err(too_few_trees(*trees_read, header)),
            0 => Ok(builder.finish(1.0)),
            _ => Ok(builder.finish(*trees_read as f64 / (header.trees + 1) as f64)),
        }
    }
}
