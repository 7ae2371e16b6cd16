//! The argkin commands in the tables of docs/other-programs.md, run in turn.

use crate::sandbox::Sandbox;

const PAGE: &str = include_str!("../../../../../docs/other-programs.md");

/// A table of one simulated trait, as the IID and the value of each row.
fn simulated(sandbox: &Sandbox, options: &str) -> Vec<[String; 2]> {
    sandbox.run(&format!("sim trait {options} -o simulated.tsv"));
    let cells = |line: &str| [1, 2].map(|at| line.split('\t').nth(at).unwrap().to_owned());
    sandbox.text("simulated.tsv").lines().skip(1).map(cells).collect()
}

fn write_people(sandbox: &Sandbox) {
    sandbox.run(
        "sim pedigree --generations 3 --size 60 --variants 600 --chromosomes 3 --seed 1 \
         -o cohort.bed -o cohort.pairs",
    );
    let [first, second, status] = ["--seed 1", "--seed 2", "--seed 3 --prevalence 0.3"]
        .map(|options| simulated(sandbox, &format!("cohort.bed {options}")));
    let table = |cells: &dyn Fn(usize) -> String| -> String {
        first.iter().enumerate().map(|(row, [id, _])| format!("{id} {}\n", cells(row))).collect()
    };
    sandbox
        .write("traits.txt", table(&|i| [&*first[i][1], &second[i][1], &status[i][1]].join(" ")))
        .write("age.txt", table(&|i| (20 + i % 47).to_string()))
        .write("sex.txt", table(&|i| (1 + i % 2).to_string()))
        .write("pairs.txt", sandbox.bytes("cohort.pairs"));
}

fn write_strains(sandbox: &Sandbox) {
    let names: Vec<_> = (0..20).map(|strain| format!("s{strain}")).collect();
    let join = |below, (step, name)| format!("({below}:1,{name}:{step})");
    let ladder = names.iter().enumerate().skip(1).fold(names[0].clone(), join);
    sandbox.write("tree.nwk", ladder + ";");
    sandbox.run("sim alignment tree.nwk --model binary --rate 0.02 --sites 50 --seed 1 -o x.fasta");
    sandbox.run("convert x.fasta -o variants.vcf");
    sandbox.run("sim trait x.fasta --seed 1 -o strains.tsv");

    // Two strains on the ladder meet at the later one's step.
    let mut distances = format!("\t{}\n", names.join("\t"));
    for (i, name) in names.iter().enumerate() {
        let row = (0..20).map(|j| format!("\t{}", if i == j { 0 } else { 2 * i.max(j) }));
        distances += &format!("{name}{}\n", row.collect::<String>());
    }
    sandbox.write("distances.tsv", distances);

    let (mut genes, mut kmers) = (format!("Gene\t{}\n", names.join("\t")), String::new());
    for period in 1..6 {
        let has = |strain: &usize| strain.is_multiple_of(period);
        let calls: String = (0..20).map(|i| if has(&i) { "\t1" } else { "\t0" }).collect();
        let carriers: String = (0..20).filter(has).map(|i| format!(" {}:1", names[i])).collect();
        genes += &format!("gene{period}{calls}\n");
        kmers += &format!("{} |{carriers}\n", "AC".repeat(period));
    }
    sandbox.write("genes.Rtab", genes).write("kmers.txt", kmers);
}

#[test]
fn every_command_in_the_tables_runs() {
    let sandbox = Sandbox::new();
    write_people(&sandbox);
    write_strains(&sandbox);
    let rows: Vec<_> = PAGE.lines().filter(|line| line.starts_with("| `")).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let (_, command) = row.split_once("| `argkin ").expect(row);
        sandbox.run(command.split('`').next().unwrap());
    }
}
