//! The kernels alone, with no reading or writing. Run them with `cargo bench -p argkin-benches`.

use arg_core::{Genealogy, Genome, Request};
use base::Progress;
use criterion::Criterion;
use egrm::{Dense, MatrixFree, Part, Statistic};
use genotypes::{Filter, Genotypes};
use grm_canonical::{Method, Packed};
use grm_core::Relatedness;
use samples::Samples;
use sim_genealogy::{Coalescent, InfiniteSites, Sampling};

const DIPLOIDS: usize = 1000;
const COLUMNS: usize = 8;
const QUIET: Progress = Progress::NONE;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let model = Coalescent {
        samples: Sampling::Evenly(DIPLOIDS),
        length: 5_000_000,
        ..Coalescent::default()
    };
    criterion.bench_function("coalescent", |b| b.iter(|| model.simulate(1, QUIET)));

    let arg =
        InfiniteSites::default().mutate(model.simulate(1, QUIET).unwrap().arg, 1, QUIET).unwrap();
    let (request, genome, options) =
        (Request::all(2 * DIPLOIDS), Genome::default(), egrm::Options::default());
    criterion.bench_function("clade graph", |b| b.iter(|| arg.clades(&request).count()));
    for (name, ploidy, statistic) in [
        ("haploid eGRM", 1, Statistic::Egrm),
        ("diploid eGRM", 2, Statistic::Egrm),
        ("diploid varGRM", 2, Statistic::EgrmAndVariance { mutation_rate: 1e-8 }),
    ] {
        let individuals = arg.individuals().with_ploidy(ploidy).unwrap();
        let compute = || {
            let mut dense = Dense::new(Samples::unnamed(individuals.len()), statistic, &options)?;
            dense
                .add(Part { genealogy: &arg, individuals: &individuals, genome: &genome }, QUIET)?;
            dense.finish()
        };
        criterion.bench_function(name, |b| b.iter(|| compute().unwrap()));
    }

    let (individuals, samples, block) =
        (arg.individuals(), Samples::unnamed(DIPLOIDS), vec![1.0; DIPLOIDS * COLUMNS]);
    let mut clades = MatrixFree::new(samples.clone(), &options).unwrap();
    clades
        .add(Part { genealogy: &arg, individuals: &individuals, genome: &genome }, QUIET)
        .unwrap();
    let operator = clades.finish().unwrap().remove(0);
    criterion.bench_function("eGRM product", |b| b.iter(|| operator.multiply(&block, COLUMNS)));

    let all = Filter::default();
    let (calls, _) = Genotypes::from_arg(arg, &individuals, samples.clone(), "1")
        .unwrap()
        .load(&all, QUIET)
        .unwrap();
    let genotypes = Genotypes::in_memory(samples, calls).unwrap();
    for (name, method) in [("GRM", Method::Gcta), ("KING", Method::King), ("LDAK", Method::Ldak)] {
        let options = grm_canonical::Options { method, ..Default::default() };
        criterion.bench_function(name, |b| {
            b.iter(|| grm_canonical::grm(&genotypes, &all, &options, QUIET).unwrap())
        });
    }
    let (packed, _) = Packed::new(&genotypes, &all, &Default::default(), QUIET).unwrap();
    criterion.bench_function("GRM product", |b| b.iter(|| packed.multiply(&block, COLUMNS)));
    criterion.final_summary();
}
