//! `argkin pca`: the population structure of any source, through time.

mod files;

use std::path::PathBuf;

use base::output::Outputs;
use base::words::{count, number};
use base::{FileError, InFile, Progress};
use popstruct::{Coordinates, Estimate, Overview, Pca, PcaOptions, Treatment, UmapOptions};
use samples::{IdList, Samples};

use crate::destination::OVERVIEW_SIDE;
use crate::input::{Source, check_exists};
use crate::source::Slice;
use crate::{Draft, Error, Input, Labels, SourceOptions, Summary, ranges};
use files::Files;

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// Genealogies, genotypes, a pedigree or stored matrices; several make one matrix
    #[arg(value_name = "SOURCE", required = true)]
    pub inputs: Vec<Input>,
    /// The components, as PLINK 2 writes them; the .eigenval and the other results go beside it
    #[arg(short, long, value_name = "OUT.eigenvec")]
    pub output: PathBuf,
    /// The number of components [default: 10]
    #[arg(short = 'k', long, value_name = "K")]
    pub components: Option<usize>,
    /// Each sample's group, for colours and the separation index: a table, or a tree sequence's populations
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// The table's column of labels [default: label, population, pop or group, else the first]
    #[arg(long, value_name = "NAME|NUMBER", requires = "labels")]
    pub label_column: Option<String>,
    /// Fit the components to these samples, such as the unrelated, and project the others
    #[arg(long, value_name = "FILE")]
    pub fit_on: Option<PathBuf>,
    /// Also write the coordinates of classical MDS, and use them for plots, UMAP and the index
    #[arg(long)]
    pub mds: bool,
    /// Also lay the components out in the plane with UMAP
    #[arg(long)]
    pub umap: bool,
    /// UMAP's size of a neighbourhood [default: 15]
    #[arg(long, value_name = "N", requires = "umap", visible_alias = "neighbors")]
    pub neighbours: Option<usize>,
    /// UMAP's least distance between points [default: 0.1]
    #[arg(long, value_name = "X", requires = "umap", value_parser = ranges::share)]
    pub min_dist: Option<f64>,
    /// UMAP's seed; nothing else depends on it
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// The largest relative residual of a component [default: 1e-5]
    #[arg(long, value_name = "X")]
    pub tolerance: Option<f64>,
    /// Whether to return an overview of each matrix, for a heat map.
    #[arg(skip)]
    pub overview: bool,
    /// How the inputs become a matrix.
    #[command(flatten)]
    pub source: SourceOptions,
}

/// What [`run`] finds.
#[derive(Debug, Clone, PartialEq)]
pub struct Structure {
    /// The samples, in the order of all points.
    pub samples: Samples,
    /// Their groups, if any were given.
    pub labels: Option<Labels>,
    /// The structure in each epoch, or in the one matrix.
    pub epochs: Vec<Epoch>,
}

/// The structure of one matrix.
#[derive(Debug, Clone, PartialEq)]
pub struct Epoch {
    /// Its times, as file names show them.
    pub tag: Option<String>,
    /// Its components.
    pub pca: Pca,
    /// Their unit vectors, or the coordinates of MDS if those were asked for.
    pub space: Space,
    /// That space after UMAP.
    pub umap: Option<Space>,
    /// The matrix, with the samples by label and then by the first component.
    pub overview: Option<Overview>,
}

/// Points, and how well they tell the labels apart.
#[derive(Debug, Clone, PartialEq)]
pub struct Space {
    /// A point for each sample.
    pub points: Coordinates,
    /// The separation index on the first axis, the first two, and so on. Empty without labels.
    pub separation: Vec<Estimate>,
}

impl Space {
    fn new(
        points: Coordinates,
        labels: Option<&Labels>,
        progress: Progress,
    ) -> Result<Self, Error> {
        let separation = labels.map(|labels| popstruct::separation(&points, &labels.of, progress));
        Ok(Self { separation: separation.transpose()?.unwrap_or_default(), points })
    }

    /// The separation index on the first two axes, or on the only one.
    pub fn in_plane(&self) -> Option<f64> {
        self.separation.iter().take(2).next_back().map(|index| index.value)
    }
}

impl From<popstruct::Error> for Error {
    fn from(error: popstruct::Error) -> Self {
        match error {
            popstruct::Error::Options(message) => Self::Usage(message),
            popstruct::Error::Memory(error) => error.into(),
            popstruct::Error::Cancelled(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}

/// Where the whole matrix takes less time than the few hundred products that a PCA needs.
fn prefers_dense(source: Source, samples: usize) -> bool {
    samples <= if source == Source::Genotypes { 3000 } else { 1000 }
}

/// Finds the structure and writes it.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Structure>, Error> {
    let Options { inputs, source, .. } = options;
    let (files, mut outputs, mut summary) =
        (Files::named(&options.output)?, Outputs::default(), Summary::default());
    source.check_heeded(&[source.kind_of(inputs)?])?;
    for path in options.labels.iter().chain(&options.fit_on) {
        check_exists(path)?;
        outputs.protect([path]);
    }
    files.check(options, &mut outputs)?;
    let slices = source.open(inputs, &prefers_dense, &mut outputs, &mut summary, progress)?;
    let samples = slices[0].relatedness.samples().clone();
    let labels = options.labels.as_deref().map(|path| {
        Labels::open(path, options.label_column.as_deref(), &samples, &source.samples, &mut summary)
    });
    let (labels, default) = (labels.transpose()?, PcaOptions::default());
    let settings = PcaOptions {
        components: options.components.unwrap_or(default.components),
        tolerance: options.tolerance.unwrap_or(default.tolerance),
        fit_on: options.fitted_rows(&samples, &mut summary)?,
    };
    let (mut epochs, parts) = (Vec::new(), slices.len());
    for (index, slice) in slices.into_iter().enumerate() {
        let epoch = options.analyse(slice, &settings, labels.as_ref(), progress.part(index, parts));
        let epoch = epoch.map_err(|error| error.in_inputs(inputs))?;
        note_epoch(&epoch, settings.components, &mut summary);
        files.write(&epoch, &samples, options.mds, &mut outputs)?;
        epochs.push(epoch);
    }
    Ok(Draft { result: Structure { samples, labels, epochs }, outputs, summary })
}

impl Options {
    fn fitted_rows(
        &self,
        samples: &Samples,
        summary: &mut Summary,
    ) -> Result<Option<Vec<usize>>, FileError> {
        let Some(path) = &self.fit_on else { return Ok(None) };
        let (rows, unknown) =
            IdList::open(path)?.rows_of(samples).map_err(FileError::new).in_file(path)?;
        let (fitted, others) = (count(rows.len(), "sample"), number(samples.len() - rows.len()));
        summary
            .note(format!("Fitted to the {fitted} of {}, and projected {others}", path.display()));
        summary.note_unmatched(&unknown, path);
        Ok(Some(rows).filter(|rows| rows.len() < samples.len()))
    }

    fn analyse(
        &self,
        Slice { tag, relatedness }: Slice,
        settings: &PcaOptions,
        labels: Option<&Labels>,
        progress: Progress,
    ) -> Result<Epoch, Error> {
        let pca = popstruct::pca(&*relatedness, settings, progress)?;
        let points = if self.mds { pca.scaled() } else { pca.vectors.clone() };
        let default = UmapOptions::default();
        let layout = UmapOptions {
            neighbours: self.neighbours.unwrap_or(default.neighbours),
            min_distance: self.min_dist.unwrap_or(default.min_distance),
            seed: self.seed,
            ..default
        };
        let umap = self
            .umap
            .then(|| Space::new(popstruct::umap(&points, &layout, progress)?, labels, progress));
        let overview = self.overview.then(|| {
            let group = |row: usize| labels.and_then(|labels| labels.of[row]).unwrap_or(u32::MAX);
            let first = |row: usize| points.point(row)[0];
            let mut order: Vec<_> = (0..points.points().len()).collect();
            order.sort_by(|&a, &b| group(a).cmp(&group(b)).then(first(a).total_cmp(&first(b))));
            Overview::new(&*relatedness, &order, OVERVIEW_SIDE, progress)
        });
        let (umap, overview) = (umap.transpose()?, overview.transpose()?);
        Ok(Epoch { tag, pca, space: Space::new(points, labels, progress)?, umap, overview })
    }
}

fn note_epoch(Epoch { tag, pca, space, umap, .. }: &Epoch, wanted: usize, summary: &mut Summary) {
    match pca.treatment {
        Treatment::None => {}
        Treatment::Centred => summary.note("Centred the matrix's rows and columns"),
        Treatment::SquaredDistances => summary.note("Took the entries for squared distances"),
        Treatment::Distances => {
            summary.note("Took the entries for distances, as the diagonal is 0")
        }
    }
    let (found, share) = (pca.eigenvalues.len(), 100.0 * pca.shares().iter().sum::<f64>());
    let about = if pca.total_variance.error > 0.0 { "about " } else { "" };
    let mut line = tag.as_ref().map_or("Found ".into(), |tag| format!("For {tag}, found "));
    line += &format!("{} with {about}{share:.1}% of the variance", count(found, "component"));
    if found < wanted {
        line += ", and no other with any";
    }
    if let Some(index) = space.in_plane() {
        line += &format!("; separation index {index:.3} on the first {}", found.min(2));
    }
    if let Some(index) = umap.as_ref().and_then(Space::in_plane) {
        line += &format!(", {index:.3} after UMAP");
    }
    summary.note(line);
}
