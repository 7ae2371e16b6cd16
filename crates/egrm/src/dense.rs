//! Dense matrices, summed over genealogies and streamed so that memory does not grow with the trees.

use std::ops::Range;

use arg_core::{Genealogy, Genome, Request};
use base::{Progress, memory};
use grm_core::{Kind, Matrix, Section, Trapezoid};
use samples::Samples;

use crate::dag::Dag;
use crate::gram::Workspace;
use crate::moment::{self, Moment};
use crate::rows::Rows;
use crate::sweep::Sweep;
use crate::{Error, Options, Part, variance};

/// What to compute.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Statistic {
    /// The eGRM of each epoch.
    Egrm,
    /// The eGRM of each epoch, and then the varGRM of each.
    EgrmAndVariance {
        /// Mutations for each unit of span and time. For a phylogeny, for each unit of length.
        mutation_rate: f64,
    },
    /// The time of two samples' most recent common ancestor, averaged over the genome and over the
    /// pairs of their haplotypes.
    Tmrca,
}

/// The eGRM of a genealogy's own individuals, under its own names for them.
///
/// If [`Options::epochs`] has several, this is the first one's.
pub fn egrm(genealogy: &dyn Genealogy, options: &Options) -> Result<Matrix, Error> {
    let individuals = genealogy.individuals();
    let samples = match individuals.names() {
        Some(names) => Samples::new(names.iter().map(String::as_str))?,
        None => Samples::unnamed(individuals.len()),
    };
    let mut dense = Dense::new(samples, Statistic::Egrm, options)?;
    dense.add(
        Part { genealogy, individuals: &individuals, genome: &Genome::default() },
        Progress::NONE,
    )?;
    Ok(dense.finish()?.swap_remove(0))
}

/// Matrices that genealogies are added to, each by its branch area. They take 4N² bytes each, and
/// have the same bits on any number of threads.
/// ```
/// use arg_core::{Genealogy, Genome, Phylogenies, Tree};
/// use egrm::{Dense, Options, Part, Statistic};
///
/// let tree = Tree::new(3, vec![3, 3, 4, 4], vec![1.0, 1.0, 3.0, 2.0])?;
/// let genealogy = Phylogenies::new(["a", "b", "c"].map(String::from).into(), vec![tree])?;
/// let part = Part { genealogy: &genealogy, individuals: &genealogy.individuals(), genome: &Genome::default() };
///
/// let options = Options { epochs: vec![0.0, 1.0, f64::INFINITY], ..Options::default() };
/// let mut dense = Dense::new(samples::Samples::unnamed(3), Statistic::Egrm, &options)?;
/// dense.add(part, base::Progress::NONE)?;
/// let [recent, old] = &dense.finish()?[..] else { panic!() };
/// assert!(recent.values().get(0, 1) < 0.0 && old.values().get(0, 1) > 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Dense {
    sweep: Sweep,
    statistic: Statistic,
    /// For each epoch.
    means: Vec<Moment>,
    /// For each epoch, if the variance is wanted.
    squares: Vec<Moment>,
    workspace: Workspace,
}

impl Dense {
    /// Allocates the matrices, or says how much memory they would need.
    pub fn new(samples: Samples, statistic: Statistic, options: &Options) -> Result<Self, Error> {
        let all = 0..samples.len();
        Ok(Self {
            workspace: Workspace::default(),
            ..Self::of_rows(samples, statistic, options, all)?
        })
    }

    /// The same for only `rows` of each matrix, which [`finish_rows`](Self::finish_rows) returns.
    /// An entry has the same bits whichever rows it is computed with.
    pub fn of_rows(
        samples: Samples,
        statistic: Statistic,
        options: &Options,
        rows: Range<usize>,
    ) -> Result<Self, Error> {
        let (n, sweep) = (samples.len(), Sweep::new(samples, options)?);
        if rows.start > rows.end || rows.end > n {
            return Err(Error::Options(format!("the rows {rows:?} are not among the {n} samples")));
        }
        let squares = match statistic {
            Statistic::EgrmAndVariance { mutation_rate }
                if mutation_rate > 0.0 && mutation_rate.is_finite() =>
            {
                options.epoch_count()
            }
            Statistic::EgrmAndVariance { .. } => {
                return Err(Error::Options("the mutation rate must be positive".into()));
            }
            Statistic::Tmrca if *options != Options::default() => {
                return Err(Error::Options(
                    "a TMRCA takes no α, epochs or frequency limits".into(),
                ));
            }
            _ => 0,
        };
        memory::require((options.epoch_count() + squares) as f64 * Trapezoid::bytes(&rows))?;
        let moments =
            |count| (0..count).map(|_| Moment::new(n, rows.clone())).collect::<Result<_, _>>();
        let (means, squares) = (moments(options.epoch_count())?, moments(squares)?);
        Ok(Self { sweep, statistic, means, squares, workspace: Workspace::bounded() })
    }

    /// About the most bytes that [`of_rows`](Self::of_rows) needs on this pool's threads, besides
    /// the rows themselves and the genealogy.
    pub fn working_bytes(samples: usize, haplotypes: usize, options: &Options) -> f64 {
        let (threads, epochs) = (rayon::current_num_threads(), options.epochs.len().max(2) - 1);
        // One graph is built while another is used, and each thread has a pass of its own.
        let clades = Request::all(haplotypes).graph_size * (150 + 24 * epochs + 40 * threads);
        let passes = threads * 320 * (haplotypes + samples);
        (clades + passes) as f64 + Workspace::bounded_bytes(samples)
    }

    /// Adds a genealogy. After an error the sums are incomplete, and must be dropped.
    pub fn add(&mut self, part: Part, progress: Progress) -> Result<(), Error> {
        let Self { sweep, statistic, means, squares, workspace } = self;
        let mut request = sweep.admit(part)?;
        request.raw_lengths = *statistic != Statistic::Egrm;
        if !squares.is_empty()
            && sweep.has_phylogenies()
            && sweep.coverage.trees + part.genealogy.outline().trees > 1
        {
            return Err(Error::Options(
                "a varGRM is defined for one phylogeny; select one tree".into(),
            ));
        }
        if !squares.is_empty() && !sweep.rows.is_haploid() {
            // The lists of where each row's haplotypes meet grow with the graph.
            request.graph_size /= 3;
        }
        let scales = sweep.options.scales(sweep.rows.leaves());
        sweep.run(part.genealogy, &request, progress, |graph, rows, progress| {
            let count = means.len() + squares.len();
            for (epoch, mean) in means.iter_mut().enumerate() {
                let progress = progress.part(epoch, count);
                match statistic {
                    Statistic::Tmrca => mean.add(
                        Dag::new(graph, epoch, |_| 1.0),
                        |_| (1.0, 0.0),
                        rows,
                        workspace,
                        progress,
                    ),
                    _ => mean.add(
                        Dag::new(graph, epoch, |size| scales[size]),
                        moment::centred,
                        rows,
                        workspace,
                        progress,
                    ),
                }?;
            }
            squares.iter_mut().enumerate().try_for_each(|(epoch, squares)| {
                let dag = Dag::new(graph, epoch, |size| scales[size] * scales[size]);
                variance::add_squares(
                    squares,
                    dag,
                    graph,
                    rows,
                    workspace,
                    progress.part(means.len() + epoch, count),
                )
            })
        })?;
        match sweep.coverage.rootless {
            rootless if rootless == 0 || *statistic != Statistic::Tmrca => Ok(()),
            rootless if sweep.has_phylogenies() => Err(Error::NotUltrametric(rootless)),
            rootless => Err(Error::SeveralRoots(rootless)),
        }
    }

    /// The matrices that the [`Statistic`] names.
    pub fn finish(self) -> Result<Vec<Matrix>, Error> {
        let matrices = self.finish_rows()?.into_iter().map(Section::into_matrix);
        matrices
            .collect::<Option<_>>()
            .ok_or_else(|| Error::Options("only some rows were computed; use finish_rows".into()))
    }

    /// The rows that were asked for, of those matrices.
    pub fn finish_rows(self) -> Result<Vec<Section>, Error> {
        let Self { sweep, statistic, means, squares, .. } = self;
        let Sweep { samples, rows, areas, coverage, .. } = &sweep;
        sweep.check_areas()?;
        let matrix = |values, kind, epoch| {
            let weight = match kind {
                _ if statistic != Statistic::Egrm && sweep.has_phylogenies() => coverage.span,
                Kind::Tmrca => coverage.span,
                _ => sweep.weight(epoch),
            };
            Section::new(samples.clone(), values, kind, Some(weight))
        };
        let finish = |(epoch, mut mean): (usize, Moment)| {
            if statistic != Statistic::Tmrca {
                return matrix(mean.mean(rows, areas[epoch]), Kind::Egrm, epoch);
            }
            // Two haplotypes meet below the root by the length of the branches that they share.
            let shared = |i, j, sum: f64| sum / (rows.ploidy(i) * rows.ploidy(j));
            let time = |i, j, sum| (coverage.root_area - shared(i, j, sum)) / coverage.span;
            // A sample of age 0 meets itself at 0, not at a rounding error.
            let noise = 1e-12 * coverage.root_area / coverage.span;
            mean.gram.update(|i, j, sum| {
                Some(time(i, j, sum)).filter(|time| time.abs() > noise).unwrap_or(0.0)
            });
            matrix(mean.gram, Kind::Tmrca, epoch)
        };
        let mut matrices: Vec<_> = means.into_iter().enumerate().map(finish).collect();
        if let Statistic::EgrmAndVariance { mutation_rate } = statistic {
            for (epoch, squares) in squares.into_iter().enumerate() {
                let mut values = squares.mean(&Rows::haploid(rows.len()), areas[epoch]);
                let inverse = variance::expected_inverse(mutation_rate * areas[epoch]);
                let egrm = matrices[epoch].values();
                values.update(|i, j, square| inverse * (square - egrm.row(i)[j].powi(2)).max(0.0));
                matrices.push(matrix(values, Kind::VarGrm, epoch));
            }
        }
        Ok(matrices)
    }
}
