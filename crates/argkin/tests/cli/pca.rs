//! `argkin pca`, `argkin compare` and the plots.

use crate::reference::reference;
use crate::sandbox::{Sandbox, assert_says};

fn with_islands() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(
        "sim arg --demography grid --grid-side 2 --split-time 2000 --individuals 1040 --length 3e6 \
         --mutation-rate 3e-8 --seed 1 -o a.trees",
    );
    sandbox
}

/// The numbers of each row, after the header and the IDs.
fn scores(text: &str) -> Vec<Vec<f64>> {
    let row = |line: &str| line.split('\t').skip(2).map(|cell| cell.parse().unwrap()).collect();
    text.lines().skip(1).map(row).collect()
}

fn report(sandbox: &Sandbox, name: &str) -> serde_json::Value {
    serde_json::from_str(&sandbox.text(&format!("{name}.eigenvec.json"))).unwrap()
}

#[track_caller]
fn assert_same_scores(sandbox: &Sandbox, a: &str, b: &str) {
    let [a, b] = [a, b].map(|name| scores(&sandbox.text(&format!("{name}.eigenvec"))).concat());
    assert!(a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 2e-5));
}

#[test]
fn a_source_and_its_stored_matrix_have_the_same_components() {
    let sandbox = with_islands();
    // Above 1,000 samples an ARG is not made dense, nor are genotypes above 3,000.
    assert_says(
        &sandbox.run("pca a.trees -k 3 --tolerance 1e-7 -o free.eigenvec"),
        &["3 components with about"],
    );
    sandbox.run("egrm a.trees -o k.npy");
    sandbox.run("pca k.npy -k 3 --tolerance 1e-7 -o dense.eigenvec");
    assert_same_scores(&sandbox, "free", "dense");
    let [free, dense] =
        ["free", "dense"].map(|name| report(&sandbox, name)["shares"][0].as_f64().unwrap());
    assert!((free / dense - 1.0).abs() < 0.02, "{free} {dense}");
    assert!(sandbox.text("free.eigenvec").starts_with("#FID\tIID\tPC1\tPC2\tPC3\n0\ttsk_0\t"));

    sandbox.run("sim arg --individuals 3004 --length 2e5 --seed 1 -o big.trees");
    sandbox.run("sim mutations big.trees --mutation-rate 1e-8 --seed 1 -o big.bed");
    assert_says(&sandbox.run("pca big.bed -k 2 --maf 0.05 -o free.eigenvec"), &["about"]);
    sandbox.run("grm big.bed --maf 0.05 --method vanraden2 -o k.npy");
    sandbox.run("pca k.npy -k 2 -o dense.eigenvec");
    assert_same_scores(&sandbox, "free", "dense");
}

#[test]
fn each_epoch_gets_its_files_and_its_panel() {
    let sandbox = with_islands();
    let line = "pca a.trees --epochs 0,30,2500,inf --labels a.trees --umap --mds -k 4";
    let said =
        sandbox.run(&format!("{line} -o t.eigenvec --plot p.svg --scree s.svg --heatmap h.png"));
    assert_says(&said, &["with 4 labels", "For 30-2500, found 4 components", "after UMAP"]);
    let index =
        |epoch: &str| report(&sandbox, &format!("t.{epoch}"))["separation"][3].as_f64().unwrap();
    // The demes had not yet split in the oldest epoch.
    assert!(index("0-30") > 0.5 && index("0-30") > index("2500-inf") + 0.15, "{said}");
    assert_says(
        &sandbox.text("p.svg"),
        &["Time 0 to 30: SI = ", "Time 2500 and older", "UMAP2", "r2c1 (260)"],
    );
    assert_says(&sandbox.text("s.svg"), &["separation index"]);
    assert!(sandbox.bytes("h.png").starts_with(b"\x89PNG"));

    let length: f64 =
        scores(&sandbox.text("t.0-30.mds")).iter().map(|point| point[0] * point[0]).sum();
    let first: f64 = sandbox.text("t.0-30.eigenval").lines().next().unwrap().parse().unwrap();
    assert!((length / first - 1.0).abs() < 1e-5);
    sandbox.run(&format!("{line} --threads 1 -o one.eigenvec"));
    assert!(sandbox.bytes("one.0-30.umap") == sandbox.bytes("t.0-30.umap"));
}

#[test]
fn labels_are_joined_by_id_and_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("t.nwk", "(((a:1,b:1):1,c:2):9,((d:1,e:1):1,f:2):9);");
    sandbox.write("l.csv", "id,group\ne,$x$\nb,<b>&\nzed,other\nd,$x$\na,<b>&\nc,<b>&\n");
    let said = sandbox.run("pca t.nwk --labels l.csv -k 1 -o t.eigenvec --plot p.svg");
    assert_says(&said, &["matches 5 of 6", "separation index: 1", "separation index 1.000"]);
    assert_says(&sandbox.text("p.svg"), &["&lt;b&gt;&amp; (3)", "$x$ (2)", "no label (1)"]);
    assert_says(
        &sandbox.run("pca t.nwk -k 50 -o t.eigenvec"),
        &["5 components with 100.0%", "no other"],
    );

    sandbox.write("fit.txt", "a\nb\nd\ne\n");
    assert_says(
        &sandbox.run("pca t.nwk --fit-on fit.txt -o t.eigenvec"),
        &["4 samples", "projected 2"],
    );
    let first: Vec<_> = scores(&sandbox.text("t.eigenvec")).iter().map(|point| point[0]).collect();
    assert!(
        first[0] == 0.5 && (0.35..0.5).contains(&first[2]) && first[5] == -first[2],
        "{first:?}"
    );

    sandbox.write("others.tsv", "x\tnorth\ny\tsouth\n");
    sandbox.refuses(
        1,
        "pca t.nwk --labels others.tsv -o u.eigenvec",
        &["others.tsv", "\"y\"", "\"a\""],
    );
    sandbox.refuses(1, "pca t.nwk -o u.eigenvec --plot nowhere/p.png", &["nowhere"]);
    sandbox.refuses(2, "pca t.nwk -o u.eigenvec --plot p.pdf", &[".svg"]);
    sandbox.refuses(2, "pca t.nwk -o u.tsv", &[".eigenvec"]);
    sandbox.refuses(2, "pca t.nwk -k 0 -o u.eigenvec", &["one component"]);
    sandbox.refuses(2, "pca t.nwk --ld-prune 0.2 -o u.eigenvec", &["genotypes"]);
}

#[test]
fn sources_are_compared_by_id_and_any_matrix_is_drawn() {
    let sandbox = Sandbox::new();
    sandbox.write("x.tsv", "id\ta\tb\tc\na\t9\t1\t2\nb\t1\t9\t4\nc\t2\t4\t9\n");
    sandbox.write(
        "y.tsv",
        "id\tc\tz\ta\tb\nc\t1\t0\t5\t9\nz\t0\t1\t0\t0\na\t5\t0\t1\t3\nb\t9\t0\t3\t1\n",
    );
    assert_says(&sandbox.run("compare x.tsv y.tsv"), &["all\t3\t1\t1\t2\t1\n", "the second's 4"]);
    sandbox.write("t.nwk", "((a:1,b:1):2,c:3);");
    assert_says(
        &sandbox.run("compare x.tsv t.nwk --epochs 0,2,inf"),
        &["\n0-2\t3\t-0.7", "\n2-inf\t3\t"],
    );
    sandbox.write("u.nwk", "((a:1,q:1):2,r:3);").refuses(
        1,
        "compare x.tsv u.nwk",
        &["share 1 sample", "\"q\""],
    );

    sandbox.run("merge y.tsv -o y.npy --plot y.svg");
    assert_says(&sandbox.text("y.svg"), &["matrix of 4 samples"]);
    sandbox.run("egrm t.nwk --epochs 0,1,2,inf -o k.npy --plot k.svg");
    assert_says(&sandbox.text("k.svg"), &["eGRM of 3 samples: 1-2"]);
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_components_are_plinks() {
    let expected = reference("lmm/expected");
    let sandbox = Sandbox::new();
    for extension in ["grm.bin", "grm.id", "eigenvec", "eigenval"] {
        sandbox.copy(&expected.join(format!("small.plink2.{extension}")));
    }
    let theirs = scores(&sandbox.text("small.plink2.eigenvec"));
    sandbox.run(&format!("pca small.plink2.grm.bin -k {} -o ours.eigenvec", theirs[0].len()));
    let ours = scores(&sandbox.text("ours.eigenvec"));
    for k in 0..theirs[0].len() {
        let sign = ours.iter().zip(&theirs).map(|(a, b)| a[k] * b[k]).sum::<f64>().signum();
        // Both files hold decimals, so count in whole units of 1e-8.
        let apart = |(a, b): (&Vec<f64>, &Vec<f64>)| (1e8 * (a[k] - sign * b[k])).round().abs();
        assert!(ours.iter().zip(&theirs).all(|pair| apart(pair) <= 50.0), "PC{}", k + 1);
    }
    let [ours, theirs] =
        ["ours", "small.plink2"].map(|name| sandbox.text(&format!("{name}.eigenval")));
    for (a, b) in ours.lines().zip(theirs.lines()) {
        assert!((a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap()).abs() < 5e-5);
    }
    let ids = |name| {
        sandbox
            .text(name)
            .lines()
            .map(|line| line.split('\t').take(2).collect())
            .collect::<Vec<String>>()
    };
    assert_eq!(ids("ours.eigenvec"), ids("small.plink2.eigenvec"));
}
