//! The sampled genealogies: files of phylogenies, or a set of ARGs.

use std::path::{Path, PathBuf};

use arg_core::formats::Content;
use arg_core::{Genome, Phylogenies, Tree};
use base::output::Outputs;
use base::{FileError, InFile, Progress};
use grm_core::{Kind, Matrix, Triangle};
use limu::Splits;
use popstruct::{Coordinates, PcaOptions};
use samples::Samples;

use super::Options;
use crate::cohort::Cohort;
use crate::genealogies::Genealogies;
use crate::lmm::rows_of;
use crate::{Error, Input, Labels, SampleOptions, SourceOptions, Summary};

/// The most trees that a consensus is made of, and that a map shows.
const MOST_IN_CONSENSUS: usize = 1000;
const MOST_MAPPED: usize = 200;
/// Enough to tell how much they differ.
const MOST_COMPARED: usize = 20;

/// Trees in the plane, by classical MDS of their Robinson-Foulds distances.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeMap {
    /// A point for each tree.
    pub points: Coordinates,
    /// The file that each is from.
    pub files: Labels,
}

pub enum Draws {
    Trees(Files),
    Args { inputs: Vec<Input>, source: Box<SourceOptions>, samples: Samples },
}

pub struct Files(Vec<File>);

pub struct File {
    pub path: PathBuf,
    names: Samples,
    trees: Phylogenies,
}

/// The places of at most `most` of `all` things, evenly spaced.
pub fn thinned(all: usize, most: usize) -> impl Iterator<Item = usize> {
    let used = all.min(most);
    (0..used).map(move |index| (2 * index + 1) * all / (2 * used))
}

impl File {
    fn new(path: &Path, trees: Phylogenies) -> Result<Self, FileError> {
        let names = Samples::new(trees.names().iter().map(String::as_str));
        Ok(Self {
            path: path.to_owned(),
            names: names.map_err(FileError::new).in_file(path)?,
            trees,
        })
    }

    /// The tip of each sample.
    pub fn tips(&self, samples: &Samples) -> Result<Vec<usize>, FileError> {
        rows_of(samples, &self.names).in_file(&self.path)
    }
}

impl Files {
    fn iter(&self) -> impl Iterator<Item = (&File, &Tree)> {
        self.0.iter().flat_map(|file| file.trees.trees().iter().map(move |tree| (file, tree)))
    }

    /// # Panics
    /// If there are not that many trees.
    pub fn get(&self, draw: usize) -> (&File, &Tree) {
        self.iter().nth(draw).expect("a draw is among the trees")
    }
}

impl Draws {
    /// Those of `--trees`, if it is given.
    pub fn open(
        options: &Options,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Option<Self>, Error> {
        // A phylogeny's tips have their names. An ARG's rows are named and grouped as the variants' are.
        let (inputs, weights, unnamed) =
            (&options.trees[..], options.alpha(), SampleOptions::default());
        let genealogies = Genealogies {
            inputs,
            options: &options.genealogy,
            samples: &unnamed,
            weights: &weights,
        };
        genealogies.check_distinct()?;
        outputs.protect(genealogies.paths().iter().chain(options.samples.paths()));
        let mut files = Vec::new();
        for Input { path, .. } in inputs {
            progress.report("reading", files.len() as f64 / inputs.len() as f64)?;
            let file = genealogies.open(path, &Genome::default(), summary)?;
            match file.content {
                Content::Trees(trees) => files.push(File::new(path, trees.phylogenies)?),
                _ if files.is_empty() => {
                    let individuals = file.genealogy().individuals();
                    let (_, samples) =
                        Cohort::open(&options.samples)?.rows(individuals, summary).in_file(path)?;
                    let (genealogy, chosen) = (options.genealogy.clone(), options.samples.shared());
                    let source = Box::new(SourceOptions {
                        samples: chosen,
                        genealogy,
                        weights: weights.clone(),
                        ..Default::default()
                    });
                    return Ok(Some(Self::Args { inputs: inputs.to_vec(), source, samples }));
                }
                _ => return Err(Error::usage("--trees takes phylogenies or ARGs, not both")),
            }
        }
        if options.genealogy.region.is_some()
            || !options.genealogy.map.is_empty()
            || options.genealogy.skip_first_tree
        {
            return Err(Error::usage(
                "--region, --map and --skip-first-tree are for ARGs; drop them",
            ));
        }
        Ok((!files.is_empty()).then_some(Self::Trees(Files(files))))
    }

    /// Trees that were sampled from the sequences at `path`.
    pub fn sampled(path: &Path, trees: Phylogenies) -> Result<Self, FileError> {
        Ok(Self::Trees(Files(vec![File::new(path, trees)?])))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Trees(files) => files.iter().count(),
            Self::Args { inputs, .. } => inputs.len(),
        }
    }

    /// The samples of each file that is open.
    pub fn samples(&self) -> Vec<(&Samples, &Path)> {
        match self {
            Self::Trees(files) => files.0.iter().map(|file| (&file.names, &*file.path)).collect(),
            Self::Args { inputs, samples, .. } => vec![(samples, &inputs[0].path)],
        }
    }

    fn splits(&self, samples: &Samples, most: usize) -> Result<(Vec<&File>, Vec<Splits>), Error> {
        let Self::Trees(files) = self else {
            return Err(Error::usage("ARGs have no consensus tree and no map; give phylogenies"));
        };
        let of = |(file, tree): (_, _)| Ok((file, Splits::new(tree, &File::tips(file, samples)?)?));
        thinned(self.len(), most).map(|draw| of(files.get(draw))).collect()
    }

    /// The mean share of their splits in which two trees differ, if there are trees and splits to compare.
    pub fn discord(&self, samples: &Samples) -> Result<Option<f64>, Error> {
        if !matches!(self, Self::Trees(_)) || self.len() < 2 || samples.len() < 4 {
            return Ok(None);
        }
        let (_, trees) = self.splits(samples, MOST_COMPARED)?;
        let all = trees.iter().flat_map(|a| trees.iter().map(|b| a.distance(b))).sum::<usize>();
        let most = trees.len() * (trees.len() - 1) * 2 * (samples.len() - 3);
        Ok(Some(all as f64 / most as f64))
    }

    /// The majority-rule consensus, whose tips are `samples`.
    pub fn consensus(&self, samples: &Samples) -> Result<Tree, Error> {
        Ok(Splits::consensus(&self.splits(samples, MOST_IN_CONSENSUS)?.1)?)
    }

    pub fn map(&self, samples: &Samples, progress: Progress) -> Result<TreeMap, Error> {
        let (files, trees) = self.splits(samples, MOST_MAPPED)?;
        let distances = Triangle::from_fn(trees.len(), |i, j| trees[i].distance(&trees[j]) as f64)?;
        let points = if distances.values().iter().all(|&distance| distance == 0.0) {
            Coordinates::new(vec![0.0; trees.len()], 1)?
        } else {
            let distances = Matrix::new(Samples::unnamed(trees.len()), distances, Kind::Unknown);
            popstruct::mds(
                &distances,
                &PcaOptions { components: 2, ..Default::default() },
                progress,
            )?
            .scaled()
        };
        let files =
            Labels::new(files.iter().map(|file| Some(file.path.display().to_string())).collect());
        Ok(TreeMap { points, files })
    }
}
