//! `argkin limu`.

use super::reference::of_ids;
use super::{Table, assert_within};
use crate::reference::copy_of;
use crate::sandbox::{Sandbox, assert_says};

const TREE: &str = "(((a:1,b:1):1,(c:1,d:1):1):1,((e:1,f:1):1,(g:1,h:2):1):1);\n";
const OTHER: &str = "(((a:1,c:1):1,(b:1,d:1):1):1,((e:1,f:1):1,(g:1,h:1):1):3);\n";
const LIMU: &str = "limu x.fasta --pheno y.csv";

fn strains() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "x.fasta",
        ">h\n00010\n>a\n01101\n>b\n01001\n>c\n01100\n>d\n01000\n>e\n00110\n>f\n00010\n>g\n00110\n",
    );
    sandbox.write(
        "y.csv",
        "id,y,case\na,2.1,1\nb,0.7,0\nc,2.4,1\nd,1.3,1\ne,0.2,0\nf,-1.4,0\ng,-0.3,1\nh,-0.8,0\n",
    );
    sandbox.write("one.nwk", TREE).write("other.nwk", OTHER);
    sandbox
}

#[test]
fn each_tree_gives_the_tests_of_its_egrm() {
    let sandbox = strains();
    let [one, other] = ["one", "other"].map(|tree| {
        Table::of(&sandbox, &format!("gwas x.fasta --pheno y.csv --grm {tree}.nwk"))
            .numbers("p_value")
    });
    let said = sandbox
        .run(&format!("{LIMU} --trees one.nwk other.nwk -o t.tsv --plot p.svg --tree-map m.svg"));
    assert_says(&said, &["each of 2 trees", "3 patterns", "threshold 1.67e-2"]);
    assert_says(&sandbox.text("m.svg"), &["other.nwk (1)"]);
    let table = Table::new(&sandbox.text("t.tsv"));
    let means: Vec<_> = one.iter().zip(&other).map(|(a, b)| a.midpoint(*b)).collect();
    assert_within(&table.numbers("p_value"), &means, 1e-4);
    assert_eq!(
        (table.words("id"), table.numbers("origins")),
        (vec!["2", "3", "4", "5"], vec![1.0, 3.5, 1.0, 1.5])
    );
    assert_eq!(table.numbers("beta")[0], -table.numbers("beta")[2]);
    let least = Table::of(&sandbox, &format!("{LIMU} --trees one.nwk other.nwk --combine min"));
    assert_eq!(least.words("p_value"), table.words("p_min"));
    assert_says(
        &sandbox.run(&format!("{LIMU} --trait case --trees one.nwk -o t.tsv")),
        &["logistic"],
    );
}

#[test]
fn the_other_structures_are_those_of_gwas() {
    let sandbox = strains();
    sandbox.write("three.nwk", [TREE, OTHER, TREE].concat());
    for (ours, theirs) in [
        ("--structure none", "--no-grm"),
        ("--structure grm", ""),
        ("--grm one.nwk", "--grm one.nwk"),
        ("--structure consensus --trees one.nwk", "--grm one.nwk"),
    ] {
        let expected = Table::of(&sandbox, &format!("gwas x.fasta --pheno y.csv {theirs}"));
        assert_within(
            &Table::of(&sandbox, &format!("{LIMU} {ours}")).numbers("p_value"),
            &expected.numbers("p_value"),
            1e-4,
        );
    }
    let said =
        sandbox.run(&format!("{LIMU} --structure mds --dimensions 1 --trees three.nwk -o t.tsv"));
    assert_says(&said, &["1 dimension of the MDS of the consensus tree"]);
}

#[test]
fn each_arg_is_one_draw() {
    let sandbox = super::cohort();
    let [a, b] = [1, 2].map(|arg| {
        Table::of(&sandbox, &format!("gwas x.bed --pheno y.tsv --grm {arg}.trees")).numbers("beta")
    });
    let found =
        Table::of(&sandbox, "limu x.bed --pheno y.tsv --trees 1.trees 2.trees").numbers("beta");
    assert_within(&found, &a.iter().zip(b).map(|(a, b)| a.midpoint(b)).collect::<Vec<_>>(), 1e-5);
}

#[test]
fn columns_get_their_coordinates_and_bad_input_is_refused() {
    let sandbox = strains();
    sandbox.write("at.csv", "site,position\r\n1,10\r\n2,25\r\n3,70\r\n4,71\r\n5,1e5\r\n");
    let table = Table::of(&sandbox, &format!("{LIMU} --trees one.nwk --positions at.csv"));
    assert_eq!(
        (table.words("base_pair_location"), table.words("chromosome")),
        (vec!["25", "70", "71", "100000"], vec!["1"; 4])
    );

    sandbox.write("named.csv", "POS,Contig\n10,c\n25,c\n70,c\n4,p\n9,p\n");
    let table = Table::of(&sandbox, &format!("{LIMU} --trees one.nwk --positions named.csv"));
    assert_eq!(
        (table.words("base_pair_location"), table.words("chromosome")),
        (vec!["25", "70", "4", "9"], vec!["c", "c", "p", "p"])
    );

    sandbox.write("few.txt", "10\n20\n").write("strangers.nwk", "((p:1,q:1):1,r:2);");
    let refuses = |code, options: &str, words| {
        sandbox.refuses(code, &format!("{LIMU} {options} -o t.tsv"), words)
    };
    refuses(1, "--trees one.nwk --positions few.txt", &["few.txt", "5 columns"]);
    refuses(1, "--trees strangers.nwk", &["strangers.nwk", "\"p\"", "\"h\""]);
    refuses(1, "--trees one.nwk --select 3:9", &["one.nwk", "--burnin"]);
    refuses(1, "--trees one.nwk --mac 7", &["minor allele count"]);
    refuses(2, "--burnin 0", &["--trees"]);
    refuses(2, "--structure none --refit", &["--refit"]);
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_tests_are_those_of_the_paper() {
    let sandbox = copy_of("limu/sim30");
    let line = "limu binary.fasta --pheno phenotypes.tsv --trees mb.run1.t --refit --select";
    let (ours, theirs) = (
        Table::of(&sandbox, &format!("{line} 25:35")),
        Table::new(&sandbox.text("expected_combined.tsv")),
    );
    for (column, name) in [
        ("p_value", "p_mean"),
        ("p_median", "p_median"),
        ("beta", "beta_rubin"),
        ("standard_error", "se_rubin"),
    ] {
        assert_within(&of_ids(&ours, column, &theirs.words("site")), &theirs.numbers(name), 1e-5);
    }
    for tree in 26..=35 {
        let ours = Table::of(&sandbox, &format!("{line} {}:{tree}", tree - 1));
        let mut theirs = Table::new(&sandbox.text("expected_per_tree.tsv"));
        theirs.0.retain(|row| row[1] == "tree" || row[1] == tree.to_string());
        for (column, name) in [("p_value", "p"), ("beta", "beta"), ("standard_error", "se")] {
            assert_within(
                &of_ids(&ours, column, &theirs.words("site")),
                &theirs.numbers(name),
                1e-5,
            );
        }
    }
}

#[test]
fn vague_trees_give_their_greatest_p_value() {
    let sandbox = Sandbox::new();
    // Each step puts the tips in another order, and each stretch keeps the splits.
    let ladder = |step: usize, stretch: usize| {
        let rung = |tree, at: usize| format!("({tree}:1,s{}:{})", at * step % 101, at * stretch);
        (1..101).fold("s0".to_owned(), rung) + ";"
    };
    let each = |line: fn(usize) -> String| (0..101).map(line).collect::<String>();
    sandbox
        .write("one.nwk", ladder(1, 1))
        .write("other.nwk", ladder(1, 2))
        .write("far.nwk", ladder(37, 1))
        .write("x.fasta", each(|i| format!(">s{i}\n{}{}\n", i / 60, i % 2)))
        .write("y.tsv", each(|i| format!("s{i}\t{}.5\n", i / 10 + i * i % 7)))
        .write("few.txt", each(|i| format!("s{i}\n").repeat(i % 3 % 2)));
    for (options, column) in [
        ("one.nwk other.nwk", "p_mean"),
        ("one.nwk far.nwk", "p_max"),
        ("one.nwk far.nwk --combine mean", "p_mean"),
        ("one.nwk far.nwk --keep few.txt", "p_mean"),
    ] {
        let table = Table::of(&sandbox, &format!("limu x.fasta --pheno y.tsv --trees {options}"));
        assert_eq!(table.words("p_value"), table.words(column), "{options}");
        assert_ne!(table.words("p_mean"), table.words("p_max"));
    }
}

#[test]
fn a_tmrca_gives_the_axes_of_pca() {
    let sandbox = super::cohort();
    sandbox.run("egrm 1.trees --tmrca -o t.npy");
    sandbox.run("pca t.npy -k 2 -o t.eigenvec");
    let [found, expected] = [
        "limu x.bed --pheno y.tsv --distances t.npy --dimensions 2",
        "gwas x.bed --pheno y.tsv --no-grm --covar t.eigenvec",
    ]
    .map(|line| Table::of(&sandbox, line).numbers("p_value"));
    assert_within(&found, &expected, 1e-4);
    let line = "limu x.bed --pheno y.tsv --distances 1.trees -o t.tsv";
    sandbox.refuses(1, line, &["1.trees", "--grm"]);
}

#[test]
fn positions_are_for_each_alignment_that_they_fit() {
    let sandbox = strains();
    let longer = sandbox.text("x.fasta").replace("0\n", "00\n").replace("1\n", "10\n");
    sandbox.write("at.txt", "10\n25\n70\n71\n99\n").write("m.bed", "c\t20\t30\n");
    sandbox.write("same.fasta", sandbox.bytes("x.fasta")).write("longer.fasta", longer);
    for (variants, first) in [("same", "25"), ("longer", "2")] {
        let said = sandbox.run(&format!(
            "limu {variants}.fasta --alignment x.fasta --pheno y.csv --positions at.txt --mask m.bed \
             --ess 10 --max-trees 1 -o t.tsv"
        ));
        assert_says(&said, &["8 calls at 1 site"]);
        assert_eq!(Table::new(&sandbox.text("t.tsv")).words("base_pair_location")[0], first);
    }
}

#[test]
fn names_by_position_go_to_the_arg_alone() {
    let sandbox = super::cohort();
    let fam = sandbox.text("x.fam");
    let reversed: Vec<_> = fam.lines().rev().collect();
    sandbox.write("reversed.fam", reversed.join("\n"));
    sandbox.run("egrm 1.trees --ids reversed.fam -o k.npy");
    let [found, expected] = ["--trees 1.trees --ids reversed.fam", "--grm k.npy"].map(|options| {
        Table::of(&sandbox, &format!("limu x.bed --pheno y.tsv {options}")).numbers("p_value")
    });
    assert_within(&found, &expected, 1e-4);
    assert_eq!(
        sandbox.run("compare x.bed 1.trees --ids reversed.fam --quiet"),
        sandbox.run("compare x.bed k.npy --quiet")
    );
}
