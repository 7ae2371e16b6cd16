//! Tables of traits, covariates and labels, as people save them.

use base::FileError;
use base::table::Table;
use samples::table::{Covariates, JoinOptions, Joined, Phenotype, SampleTable};
use samples::{SampleId, Samples};

fn join_to(text: &str, samples: &Samples, options: &JoinOptions) -> Result<Joined, FileError> {
    SampleTable::read(Table::new(text.as_bytes())?)?.named("t.txt").join(samples, options)
}

fn cohort() -> Samples {
    Samples::new(["a", "b", "c", "d", "e", "f"]).unwrap()
}

fn join(text: &str) -> Result<Joined, FileError> {
    join_to(text, &cohort(), &JoinOptions::default())
}

fn phenotype(cells: &str, missing: Option<&str>) -> Result<Phenotype, FileError> {
    let rows = cells.split(' ').zip('a'..).map(|(cell, id)| format!("{id}\t{cell}\n"));
    let options = JoinOptions { missing: missing.map(Into::into), ..Default::default() };
    join_to(&rows.collect::<String>(), &cohort(), &options)?.phenotype(0)
}

#[track_caller]
fn fails<T: std::fmt::Debug>(result: Result<T, FileError>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn every_layout_gives_the_same_trait() {
    for text in [
        "c 3.5\na 1.5\nb NA\n",
        "F c 3.5\nF a 1.5\nF b nan\n",
        "c c 3.5 1\na a 1.5 2\nb b . 3\n",
        "#FID\tIID\tY\n0\tc\t3.5\n0\ta\t1.5\n0\tb\t\n",
        "\u{feff}Field trial\r\n\r\nAnimal;Y\r\nc;3,5\r\na;1,5\r\n;\r\nb;\r\n",
        "Field trial\nanimal y\nc 3.5\na 1.5\nb -9.0\n",
        "y,ID\n3.5,c\n1.5,a\nNA,b\n",
        "\"\",\"id\",\"y\"\n\"1\",\"c\",3.5\n\"2\",\"a\",1.5\n\"3\",\"b\",NA\n",
        "\"\",\"y\"\n\"c\",3.5\n\"a\",1.5\n\"b\",NA\n",
        "\"y\"\n\"c\" 3.5\n\"a\" 1.5\n\"b\" NA\n",
        "\"animal\" \"y\"\n\"1\" \"c\" 3.5\n\"2\" \"a\" 1.5\n\"3\" \"b\" NA\n",
        "\"FID\" \"IID\" \"y\"\n\"1\" \"F\" \"c\" 3.5\n\"2\" \"F\" \"a\" 1.5\n\"3\" \"F\" \"b\" NA\n",
        "ID_1 ID_2 y\n0 0 P\nc c 3.5\na a 1.5\nb b NA\n",
        "plot,site,line,y\n1,N,c,3.5\n2,N,a,1.5\n3,S,b,NA\n",
        "id,y,note\nc,3.5,\"lame,\nbut well\"\na,1.5,\nb,,\n",
        "b,\nc,3.5\na,1.5\n",
    ] {
        let table = join(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((table.samples(), table.unmatched()), (&[0, 1, 2][..], 0), "{text}");
        assert_eq!(table.phenotype(0).unwrap().values, [Some(1.5), None, Some(3.5)], "{text}");
    }
}

#[test]
fn the_samples_tell_which_numeric_columns_are_ids() {
    let plain = Samples::new(["1", "2", "3", "4"]).unwrap();
    let first = |text, samples| join_to(text, samples, &JoinOptions::default())?.numbers(0);
    let expected = [7.0, 8.0, 9.0, 6.0].map(Some);
    assert_eq!(first("1 7 1\n2 8 1\n3 9 2\n4 6 2\n", &plain).unwrap().values, expected);
    assert_eq!(first("1 1 7\n2 2 8\n3 3 9\n4 4 6\n", &plain).unwrap().values, expected);
    assert_eq!(first("1 1 7\n1 2 8\n2 3 9\n2 4 6\n", &plain).unwrap().values, expected);
    fails(first("2 1 7\n1 2 8\n4 3 9\n3 4 6\n", &plain), &["columns 1 and 2", "header"]);
    let ids = [("1", "1"), ("1", "2"), ("2", "1"), ("2", "2")];
    let families = Samples::new(ids.map(|(fid, iid)| SampleId::with_family(fid, iid))).unwrap();
    assert_eq!(first("2 2 6\n1 1 7\n1 2 8\n2 1 9\n", &families).unwrap().values, expected);
    fails(first("01 5\n2e0 6\n", &plain), &["t.txt: the ID \"01\" matches no sample, but \"1\""]);
    fails(first("p1 5\np2 6\n", &plain), &["t.txt: no ID in common", "\"p1\"", "\"1\", \"2\""]);
}

#[test]
fn columns_are_picked_by_name_or_number() {
    let table = join("FID IID Height BMI\nF a 1 2\nF z 3 4\n").unwrap();
    assert_eq!(table.columns(&["bmi", "1"]).unwrap(), [1, 0]);
    assert_eq!(table.columns(&[""; 0]).unwrap(), [0, 1]);
    assert_eq!(table.summary(), "t.txt matches 1 of 6 samples; 1 row names no sample");
    assert_eq!(join("\"kg\"\n\"a\"\t1\n\"b\"\t2\n").unwrap().names(), ["kg"]);
    assert_eq!(join("plot,id,y\n1,a,2\n").unwrap().names(), ["y", "plot"]);
    fails(table.column("3"), &["\"Height\", \"BMI\"", "1 to 2"]);
}

#[test]
fn binary_traits_name_their_case() {
    for (cells, case) in [
        ("1 0 NA 0", "1"),
        ("2 1 0 1", "2"),
        ("2.0 1 -9 1", "2"),
        ("case control -9 Control", "case"),
        ("R S . S", "R"),
        ("carrier non-carrier NA non-carrier", "carrier"),
        ("tall short NA short", "tall"),
    ] {
        let read = phenotype(cells, None).unwrap();
        assert_eq!(read.values, [Some(1.0), Some(0.0), None, Some(0.0)], "{cells}");
        assert_eq!(read.binary.unwrap().case, case);
    }
    fails(phenotype("0 0 0 1 2", None), &["mostly 0", "--missing=0"]);
    assert_eq!(
        phenotype("0 0 0 1 2", Some("0")).unwrap().values[2..],
        [None, Some(0.0), Some(1.0)]
    );
    let totalled = join("a 1\nb 2\nc 2\nTotal 5\n").unwrap().phenotype(0).unwrap();
    assert_eq!(totalled.values, [0.0, 1.0, 1.0].map(Some));
    let counts = phenotype("2 1 0", Some("NA")).unwrap();
    assert_eq!((counts.binary, counts.values[2]), (None, Some(0.0)));
}

#[test]
fn minus_nine_is_missing_only_far_from_the_values() {
    assert_eq!(phenotype("-1.2 0.3 -9.00 1.1", None).unwrap().values[2], None);
    fails(phenotype("-12 3 -9 11", None), &["line 3", "--missing"]);
    assert_eq!(phenotype("-12 3 -9.0 11", Some("-9")).unwrap().values[2], None);
    assert_eq!(phenotype("-12 3 -9 11", Some("NA")).unwrap().values[2], Some(-9.0));
    assert_eq!(phenotype("5 3 ? 11", Some("?")).unwrap().values[2], None);
}

#[test]
fn bad_tables_name_the_place() {
    fails(phenotype("1.5 tall 2", None), &["t.txt, line 2", "column 2", "\"tall\""]);
    fails(phenotype("x y z", None), &["line 3", "two words"]);
    fails(phenotype("4 4 NA", None), &["constant"]);
    fails(phenotype("4 4 5", None).unwrap().select(&[0, 1]), &["constant"]);
    fails(join("a 1\nb 2\na 3\n"), &["line 3", "\"a\"", "line 1"]);
    fails(join("id x y\na 1 2\nb 2\nc 1 3\n").unwrap().numbers(0), &["line 3", "write NA"]);
    fails(join("id,x\na,1\nb,2,5\nc,3\n").unwrap().numbers(0), &["line 3", "3 cells"]);
    fails(join("id y\n"), &["no rows"]);
    fails(join("a\nb\n"), &["no values"]);
}

#[test]
fn the_design_has_the_levels_of_the_analysed_and_full_rank() {
    let table = join("id y\na 1\nb 2\nc 3\nd 4\ne 5\nf 7\n").unwrap();
    let text = "id site batch\nf N 2\ne S 2\nd S 1\nc N 1\nb N 1\na E NA\n";
    let (first, second) = (join(text).unwrap(), join("b 2\nc 2\nd 2\ne 5\nf 5\n").unwrap());
    let tables = [(&first, vec![0, 1]), (&second, vec![0])];
    let covariates = Covariates::read(&table, &tables, &["BATCH".into()]).unwrap();
    assert!(!covariates.is_complete(0));
    let design = covariates.design(&[1, 2, 3, 4, 5]).unwrap();
    assert_eq!(design.names, ["intercept", "site=S", "batch=2"]);
    assert_eq!(design.dropped, ["t.txt:1"]);
    assert_eq!(design.column(1), [0.0, 0.0, 1.0, 1.0, 0.0]);
    fails(covariates.design(&[2, 3, 4]), &["3 records", "3 covariates"]);
    fails(Covariates::read(&table, &tables, &["sex".into()]), &["\"sex\"", "\"site\""]);
    let typo = join("id age\na 31\nb 4O\nc 28\n").unwrap();
    fails(Covariates::read(&table, &[(&typo, vec![0])], &[]), &["line 3", "--factor"]);
}

#[test]
fn records_keep_their_own_covariates() {
    let options = JoinOptions { repeated: true, ..Default::default() };
    let text = "id y day\nb 1 5\na 2 6\nb 3 9\na 4 8\n";
    let table = join_to(text, &cohort(), &options).unwrap();
    assert_eq!((table.samples(), table.matched()), (&[0, 0, 1, 1][..], 2));
    let sex = join("id sex\nb M\na F\n").unwrap();
    let covariates = Covariates::read(&table, &[(&table, vec![1]), (&sex, vec![0])], &[]).unwrap();
    let design = covariates.design(&[0, 1, 2, 3]).unwrap();
    assert_eq!(design.values[4..], [6.0, 8.0, 5.0, 9.0, 0.0, 0.0, 1.0, 1.0]);
    fails(Covariates::read(&sex, &[(&table, vec![1])], &[]), &["duplicate ID"]);
}

#[test]
fn labels_are_text() {
    for text in [
        "b New York City\na 01\nd 01\n",
        "id label\nb New York City\na 01\nd 01\nc NA\n",
        "F\tb\tNew York City\nF\ta\t01\nF\td\t01\n",
        "where,who\nNew York City,b\n01,a\n01,d\n",
        "who,where\nb,New York City\na,01\nd,01\n",
        "sample population group sex\nb \"New York City\" G NA\na 01 G 1\nd 01 G 2\n",
    ] {
        let labels = join(text).unwrap().labels(None).unwrap();
        let labels: Vec<_> = labels.iter().map(Option::as_deref).collect();
        assert_eq!(
            labels,
            [Some("01"), Some("New York City"), None, Some("01"), None, None],
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs the files in ARGKIN_REFERENCE"]
fn other_programs_tables_are_read() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("ARGKIN_REFERENCE").unwrap()).join("lmm");
    let ids = samples::IdList::open(&folder.join("small.fam")).unwrap().ids;
    let samples = Samples::new(ids).unwrap();
    let open = |name| {
        SampleTable::open(&folder.join(name)).unwrap().join(&samples, &Default::default()).unwrap()
    };
    let [traits, sex, pcs] =
        ["small.pheno", "small.covar", "expected/small.plink2.eigenvec"].map(open);
    assert_eq!((traits.matched(), pcs.matched()), (samples.len(), samples.len()));
    assert_eq!(traits.phenotype(0).unwrap().values[0], Some(-1.00648068736027));
    assert_eq!(traits.phenotype(2).unwrap().binary.unwrap().case, "1");
    let tables = [(&sex, vec![0]), (&pcs, vec![0, 1])];
    let covariates = Covariates::read(&traits, &tables, &["1".into()]).unwrap();
    let design = covariates.design(&(0..samples.len()).collect::<Vec<_>>()).unwrap();
    assert_eq!(design.names, ["intercept", "small.covar:1=2", "PC1", "PC2"]);
    assert_eq!(design.column(2)[0], -0.0194447);
}

#[test]
fn levels_that_differ_only_in_letter_case_are_questioned() {
    let text = "id,site\na,north\nb,North\nc,south\n".as_bytes();
    let table = SampleTable::read(base::table::Table::new(text).unwrap()).unwrap();
    let table =
        table.join(&Samples::new(["a", "b", "c"]).unwrap(), &JoinOptions::default()).unwrap();
    fails(Covariates::read(&table, &[(&table, vec![0])], &[]), &["\"North\"", "--factor"]);
    fails(table.labels(None), &["\"North\"", "alike"]);
    assert!(Covariates::read(&table, &[(&table, vec![0])], &["site".into()]).is_ok());
}
