//! The null models: one for each genealogy, or one of those that the paper compares them with.

use base::output::Outputs;
use base::words::{count, number};
use base::{FileError, Progress};
use grm_core::{Kind, Matrix, Relatedness};
use limu::{Brownian, Pool};
use lmm_reml::association::{self, Method};
use lmm_reml::{Design, Records};
use popstruct::PcaOptions;
use samples::Samples;

use super::draws::{Draws, thinned};
use super::{Options, Structure};
use crate::lmm::{kinship, rows_of};
use crate::source::Slice;
use crate::{Error, GrmDefinition, SourceOptions, Summary};

const DEFAULT_DIMENSIONS: u16 = 10;

pub(super) struct Job<'a> {
    pub options: &'a Options,
    pub analysed: &'a Samples,
    /// The trait's.
    pub name: &'a str,
    pub records: &'a Records,
    pub method: Method,
}

impl Job<'_> {
    /// Adds the tests on each of at most `most` genealogies, and says what they were.
    pub fn average(
        &self,
        draws: &Draws,
        most: usize,
        pool: &mut Pool,
        progress: Progress,
    ) -> Result<String, Error> {
        let used = draws.len().min(most);
        for (index, draw) in thinned(draws.len(), most).enumerate() {
            let progress = progress.part(index, used);
            match draws {
                Draws::Trees(files) => {
                    let (file, tree) = files.get(draw);
                    let tree = Brownian::new(tree, &file.tips(self.analysed)?, self.alpha());
                    self.add_tree(
                        &tree.map_err(|error| Error::from(error).in_file(&file.path))?,
                        pool,
                        progress,
                    )?;
                }
                Draws::Args { inputs, source, .. } => {
                    let (input, mut unheard) = (&inputs[draw..=draw], Summary::default());
                    let egrm = source.open(
                        input,
                        &|_, _| true,
                        &mut Outputs::default(),
                        &mut unheard,
                        progress,
                    )?;
                    self.add_matrix(&*egrm[0].relatedness, pool, progress)
                        .map_err(|error| error.in_inputs(input))?;
                }
            }
        }
        let noun = if matches!(draws, Draws::Trees(_)) { "tree" } else { "ARG" };
        let among = (used < draws.len()).then(|| format!(", spread over {}", number(draws.len())));
        Ok(format!("the eGRM of each of {}{}", count(used, noun), among.unwrap_or_default()))
    }

    /// Adds the tests of one other model, and says what it was.
    pub fn compare(
        &self,
        structure: Structure,
        draws: Option<&Draws>,
        given: Option<Slice>,
        pool: &mut Pool,
        progress: Progress,
    ) -> Result<String, Error> {
        let consensus = draws.map(|draws| draws.consensus(self.analysed)).transpose()?;
        match (structure, consensus, given) {
            (Structure::Mds, Some(tree), _) => {
                let distances =
                    Matrix::new(self.analysed.clone(), limu::path_lengths(&tree)?, Kind::Unknown);
                Ok(self.add_axes(&distances, pool, progress)? + " of the consensus tree")
            }
            (Structure::Mds, _, Some(given)) => self
                .add_axes(&*given.relatedness, pool, progress)
                .map_err(|error| error.in_inputs(self.options.distances.as_slice())),
            (_, Some(tree), _) => {
                let tips: Vec<_> = (0..self.analysed.len()).collect();
                self.add_tree(&Brownian::new(&tree, &tips, self.alpha())?, pool, progress)?;
                Ok("the eGRM of the consensus tree".into())
            }
            (_, _, Some(given)) => self
                .add_matrix(&*given.relatedness, pool, progress)
                .map(|()| "the given matrix".into()),
            (Structure::Grm, ..) => {
                let Options { input, samples, variants, weights, .. } = self.options.clone();
                let definition =
                    GrmDefinition { method: Some(Default::default()), ..Default::default() };
                let source =
                    SourceOptions { samples, variants, weights, definition, ..Default::default() };
                let grm = source.open(
                    &[input],
                    &|_, _| true,
                    &mut Outputs::default(),
                    &mut Summary::default(),
                    progress,
                )?;
                self.add_matrix(&*grm[0].relatedness, pool, progress)
                    .map(|()| "the GRM of the variants".into())
            }
            _ => self
                .add_plain(self.records.design.clone(), pool, progress)
                .map(|()| "no term for structure".into()),
        }
    }

    fn alpha(&self) -> f64 {
        self.options.weights.alpha.unwrap_or(egrm::Options::default().alpha)
    }

    fn blame(&self, error: lmm_reml::Error) -> Error {
        self.options.traits.blame(self.name, error)
    }

    fn add_tree(&self, tree: &Brownian, pool: &mut Pool, progress: Progress) -> Result<(), Error> {
        let test = match tree.test(
            self.records.design.clone(),
            &self.records.values,
            self.method,
            Progress::NONE,
        ) {
            Err(limu::Error::Model(error)) => return Err(self.blame(error)),
            other => other?,
        };
        Ok(pool.add(&*test, Some(tree), progress)?)
    }

    fn add_matrix(
        &self,
        whole: &dyn Relatedness,
        pool: &mut Pool,
        progress: Progress,
    ) -> Result<(), Error> {
        let (matrix, design) =
            (kinship::cut(whole, self.analysed, progress)?, self.records.design.clone());
        let test = association::mixed(matrix, design, &self.records.values, self.method, progress);
        Ok(pool.add(&*test.map_err(|error| self.blame(error))?, None, progress)?)
    }

    fn add_plain(&self, design: Design, pool: &mut Pool, progress: Progress) -> Result<(), Error> {
        let test = association::plain(design, &self.records.values, self.method);
        Ok(pool.add(&*test.map_err(|error| self.blame(error))?, None, progress)?)
    }

    fn add_axes(
        &self,
        distances: &dyn Relatedness,
        pool: &mut Pool,
        progress: Progress,
    ) -> Result<String, Error> {
        let is_tmrca = distances.kind() == Kind::Tmrca;
        let matrix = distances.stored().filter(|all| is_tmrca || popstruct::holds_distances(all));
        let matrix = matrix.ok_or_else(|| {
            FileError::new(
                "--distances needs a mean TMRCA, or another program's matrix with a diagonal of 0 and \
                 no negative entry; give a GRM or an eGRM to --grm",
            )
        })?;
        let options = PcaOptions {
            components: self.options.dimensions.unwrap_or(DEFAULT_DIMENSIONS).into(),
            ..Default::default()
        };
        let matrix = matrix.select(&rows_of(self.analysed, matrix.samples())?)?;
        // A TMRCA goes with the square of a distance, as `pca` knows.
        let axes = match is_tmrca {
            true => popstruct::pca(&matrix, &options, progress),
            false => popstruct::mds(&matrix, &options, progress),
        }?
        .vectors;
        let axis = |k| (format!("MDS{}", k + 1), axes.axis(k).collect());
        let design = self.records.design.with((0..axes.dimensions()).map(axis));
        self.add_plain(design.map_err(|error| self.blame(error))?, pool, progress)?;
        Ok(format!("{} of the MDS", count(axes.dimensions(), "dimension")))
    }
}
