//! `argkin sim`.

use crate::sandbox::{Sandbox, assert_close, assert_says};

const ARG: &str = "sim arg --individuals 30 --length 2e5";

#[test]
fn a_drawn_seed_repeats_the_run_on_any_threads() {
    let sandbox = Sandbox::new();
    let said = sandbox.run(&format!("{ARG} --mutation-rate 1e-8 -o a.trees --threads 1"));
    let seed = said.split_once("--seed ").unwrap().1.split(' ').next().unwrap();
    sandbox.run(&format!("{ARG} --seed {seed} -o bare.trees --threads 2"));
    sandbox.run(&format!(
        "sim mutations bare.trees --mutation-rate 1e-8 --seed {seed} -o b.trees --threads 2"
    ));
    assert!(sandbox.bytes("a.trees") == sandbox.bytes("b.trees"));
    assert_says(&sandbox.run("info bare.trees"), &["30 of ploidy 2", "sites:         0"]);
}

#[test]
fn the_grm_of_many_mutations_is_near_the_egrm_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(
        "{ARG} --demography european --mutation-rate 2e-6 --seed 1 -o a.trees -o a.bed -o a.fasta"
    ));
    assert_close(
        sandbox.compute("grm a.bed").values(),
        sandbox.compute("egrm a.trees").values(),
        0.05,
    );
    assert_close(
        sandbox.compute("grm a.fasta").values(),
        sandbox.compute("grm a.trees --ploidy 1").values(),
        4e-6,
    );
    sandbox.run("sim mutations a.trees --array --seed 1 -o array.vcf");
    let eligible = sandbox.compute("grm a.bed --mac 5").weight.unwrap();
    assert!((sandbox.compute("grm array.vcf").weight.unwrap() - 0.2 * eligible).abs() <= 1.0);
}

#[test]
fn ancient_samples_have_their_age() {
    let sandbox = Sandbox::new();
    sandbox.run("sim arg --sample pop_0:2 --sample pop_0:1:300 --ploidy 1 --length 1000 --seed 1 -o a.trees");
    let times = sandbox.compute("egrm a.trees --tmrca");
    assert!(times.values().get(1, 1) == 0.0 && (times.values().get(2, 2) - 300.0).abs() < 1e-6);
}

#[test]
fn a_user_s_pedigree_gives_kinships_and_the_relationship_matrix() {
    let sandbox = Sandbox::new();
    sandbox
        .write("herd.csv", "animal,sire,dam\ncalf,son,daughter\nson,bull,cow\ndaughter,bull,cow\n");
    let said = sandbox.run(
        "sim pedigree --from herd.csv --cutoff 0.3 -o k.pairs -o k.tsv -o k.grm.sp -o herd.fam",
    );
    assert!(said.contains("2 parents") && !said.contains("seed"));
    assert_eq!(sandbox.text("k.pairs"), "son\tcalf\t0.375\ndaughter\tcalf\t0.375\n");
    assert_eq!(sandbox.matrix("k.tsv").values().values()[..3], [1.25, 0.75, 1.0]);
    assert_eq!(sandbox.matrix("k.grm.sp").values().values()[..3], [1.25, 0.75, 1.0]);
    assert_says(&sandbox.run("info herd.fam"), &["pedigree", "founders:      2"]);
}

#[test]
fn traits_come_from_every_kind_of_source() {
    let sandbox = Sandbox::new();
    sandbox.run("sim arg --individuals 100 --length 1e6 --demography grid --grid-side 2 --mutation-rate 1e-7 --seed 1 -o a.trees -o a.bed");
    sandbox.run("egrm a.trees -o k.npy --variance v.npy");
    sandbox.run("sim pedigree --generations 4 --size 25 --seed 1 -o p.fam");
    let values = |source: &str| {
        sandbox.run(&format!("sim trait {source} --seed 1 -o y.tsv"));
        let text = sandbox.text("y.tsv");
        text.lines()
            .skip(1)
            .map(|line| line.rsplit('\t').next().unwrap().parse().unwrap())
            .collect::<Vec<f64>>()
    };
    for source in ["a.bed", "a.trees", "k.npy", "p.fam"] {
        let variance =
            values(&format!("{source} --heritability 1")).iter().map(|y| y * y).sum::<f64>()
                / 100.0;
        assert!((variance - 1.0).abs() < 0.011, "{source}: {variance}");
        assert_eq!(values(&format!("{source} --prevalence 0.2")).iter().sum::<f64>(), 120.0);
    }
    assert_eq!(values("a.trees --causal 7 --effects e.tsv"), values("a.bed --causal 7"));
    assert_eq!(sandbox.text("e.tsv").lines().count(), 8);
    let raised: Vec<_> =
        values("a.trees --sharp 1 --shift 100").iter().map(|&y| y > 50.0).collect();
    assert!(raised.into_iter().eq((0..100).map(|row| (25..50).contains(&row))));
    sandbox.refuses(1, "sim trait v.npy -o y.tsv", &["v.npy", "not a covariance"]);
}

#[test]
fn an_alignment_shows_its_tree() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t.nwk", "((a:1,b:1):2,(c:2,d:2):1);")
        .run("sim alignment t.nwk --sites 1e6 --rate 0.002 --model binary --seed 1 -o t.fasta");
    assert_close(
        sandbox.compute("grm t.fasta").values(),
        sandbox.compute("egrm t.nwk").values(),
        0.05,
    );
}

#[test]
fn impossible_models_are_refused() {
    let sandbox = Sandbox::new();
    let apart = "time_units: generations\ndemes:\n- {name: a, epochs: [{start_size: 9}]}\n- {name: b, epochs: [{start_size: 9}]}\n";
    sandbox.write("apart.yaml", apart).refuses(
        1,
        &format!("{ARG} --demography apart.yaml -o a.trees"),
        &["never meet"],
    );
    sandbox.refuses(
        2,
        &format!("{ARG} --recombination-rate -1e-8 -o a.trees"),
        &["recombination rate"],
    );
    sandbox.refuses(2, &format!("{ARG} --mutation-rate -1 -o a.trees"), &["mutation rate"]);
    sandbox.refuses(2, &format!("{ARG} --ne -5 -o a.trees"), &["size", "-5"]);
    sandbox.refuses(1, &format!("{ARG} --demography gird -o a.trees"), &["european or grid"]);
    sandbox.refuses(2, &format!("{ARG} -o a.bed"), &["--mutation-rate"]);
    sandbox.write("loop.txt", "a b 0\nb a 0\n").refuses(
        1,
        "sim pedigree --from loop.txt -o k.pairs",
        &["loop.txt", "own ancestor"],
    );
    sandbox.write("plant.txt", "a 0 0\nb a a\n").refuses(
        1,
        "sim pedigree --from plant.txt -o k.pairs",
        &["both a father and a mother"],
    );
    assert_eq!(
        sandbox.compute("sim pedigree --from plant.txt --allow-selfing").values().values(),
        [1.0, 1.0, 1.5]
    );
}
