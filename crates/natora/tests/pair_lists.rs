//! Lists of pairs as programs write them and people save them; the checks of diversity; the exports.

use base::Progress;
use base::table::Table;
use natora::diversity::{Hull, Spectra};
use natora::formats::{PairReader, PairTable, Tally, write_gml, write_graphml};
use natora::{Error, Network, Scale};

fn read(text: &str) -> Result<(Network, Option<Scale>, Tally), Error> {
    let (table, mut reader) = (PairTable::new(Table::new(text.as_bytes())?)?, PairReader::new(0.1));
    let scale = table.scale();
    let tally = reader.read(table, Progress::NONE)?;
    Ok((Network::new(reader.finish()?, 0.1)?, scale, tally))
}

fn described(network: &Network) -> String {
    let id = |row: u32| &network.samples()[row as usize].iid;
    let pairs =
        network.pairs().map(|pair| format!(" {}-{}={}", id(pair.j), id(pair.i), pair.value));
    format!("{}{}", network.samples().len(), String::from_iter(pairs))
}

#[test]
fn every_layout_gives_the_same_pairs() {
    let (kinship, twice) = (Some(Scale::Kinship), Some(Scale::Relationship));
    let layouts = [
        ("a\tb\t0.25\nc\tb\t0.01\n", None),
        ("a b 0.25\nb a 0.2\nb b 0.5\nb c nan", None),
        ("\u{feff}Pairs of 2024\r\n\r\nfirst;second;r\r\na;b;0,25\r\n;;\r\nc;b;0,01\r\n", None),
        ("one,other,Kinship\n\"a\",\"b\",2.5e-1\nc,b,-0.01\n", kinship),
        ("\"ID1\" \"ID2\" \"kin\"\n\"1\" \"a\" \"b\" 0.25\n\"2\" \"c\" \"b\" 0\n", kinship),
        (
            "FID ID1 ID2 N_SNP Z0 Phi HetHet IBS0 Kinship Error\nf a b 9 0 0 .1 0 0.25 1\nf c b 9 0 0.25 .1 0 0 1\n",
            kinship,
        ),
        (
            "#FID1\tIID1\tFID2\tIID2\tKINSHIP\nf\ta\tg\tb\t0.25\n#FID1\tIID1\tFID2\tIID2\tKINSHIP\nh\tc\tg\tb\t-inf\n",
            kinship,
        ),
        (
            "  FID1 IID1 FID2 IID2 RT  EZ PI_HAT PHE\n     0    a    0    b UN  NA 0.2500  -1\n     0    c    0    b UN  NA 0.0000  -1\n",
            twice,
        ),
        (
            "FID1 IID1 FID2 IID2 N_SNP IBD0_PROB KINCOEF\na a b b 9 0 0.25\nb b c c 9 1 0.0\n",
            kinship,
        ),
        ("ID1 ID2 HetHet IBS0 Kinship\na b 0.07 0 0.25\n-1 c 0.07 0 0.25\n", kinship),
    ];
    for (text, expected) in layouts {
        let (network, scale, _) = read(text).unwrap();
        assert_eq!((described(&network).as_str(), scale), ("3 a-b=0.25", expected), "{text}");
    }
}

#[test]
fn odd_rows_are_counted_and_odd_ids_are_kept() {
    let (network, _, tally) = read("x y z\nID1 ID2 0.3\n-1 007 0.1\n7 7 1\n7 007 NaN\n").unwrap();
    assert_eq!(described(&network), "5 -1-007=0.1 ID1-ID2=0.3");
    assert_eq!(
        tally,
        Tally { rows: 4, missing: 1, self_pairs: 1, withdrawn: 0, skipped_lines: vec![1] }
    );
    let (namesakes, ..) = read("FID1 IID1 FID2 IID2 PI_HAT\nf 1 g 1 0.5\n").unwrap();
    assert_eq!(described(&namesakes), "2 1-1=0.5");
    for nobody in ["", "ID1 ID2 Kinship\n", "first second kinship\n"] {
        assert_eq!(described(&read(nobody).unwrap().0), "0");
    }
}

#[test]
fn faults_name_their_line() {
    let faults = [
        ("a b 0.2\nc d high\n", "line 2: column 3 holds \"high\""),
        ("a b high\nb c 0.2\n", "line 1: column 3 holds \"high\""),
        ("a b 0.2x\nc d 0.2\n", "line 1: column 3 holds \"0.2x\""),
        ("a b high\n", "line 1: column 3 holds \"high\""),
        ("a b 0.2\nc d inf\n", "line 2: column 3"),
        ("a b\nb c 0.2\nc d 0.2\nd e 0.2\n", "line 1: this row has 2 columns"),
        ("a b 0.2\nAnne Marie d 0.2\nd e 0.2\n", "line 2: this row has 4 columns"),
        ("Anne Marie x 0.2\na b 0.2\nd e 0.2\n", "line 1: this row has 4 columns"),
        ("a,b,0.2\n,d,0.2\n", "line 2: column 1 has no ID"),
        ("f a f b 0.2\n", "line 1: a list of pairs has three columns"),
        ("ID1 ID2 Kinship IBS0\na b 0.25 0\nc d 0.\n", "line 3: this row has 3 columns"),
    ];
    for (text, expected) in faults {
        let said = read(text).map(drop).expect_err(text).to_string();
        assert!(said.contains(expected), "{text}: {said}");
    }
}

#[test]
fn exported_ids_stay_text() {
    let (network, ..) = read("<b>&\"\té\u{1}\t1\n").unwrap();
    let selection = natora::prune(&network, &Default::default(), Progress::NONE).unwrap();
    let (mut graphml, mut gml) = (Vec::new(), Vec::new());
    write_graphml(&network, &selection, &mut graphml).unwrap();
    write_gml(&network, &selection, &mut gml).unwrap();
    let expected = r#"graph [
  directed 0
  node [ id 0 label "&lt;b&gt;&amp;&quot;" family "F1" kept 1 ]
  node [ id 1 label "&#233;_" family "F1" kept 0 ]
  edge [ source 0 target 1 weight 1.0 ]
]
"#;
    assert_eq!(String::from_utf8(gml).unwrap(), expected);
    let graphml = String::from_utf8(graphml).unwrap();
    assert!(graphml.contains(r#"<node id="n0"><data key="label">&lt;b&gt;&amp;&quot;</data>"#));
    assert!(graphml.contains(r#"<edge source="n0" target="n1"><data key="weight">1</data>"#));
}

/// The expected values are SciPy's `mannwhitneyu`, and `norm.logsf` of its z for the far tail.
#[test]
fn the_wilcoxon_test_matches_scipy() {
    let tested = |repeats| {
        let mut spectra = Spectra::default();
        let variants =
            [(0.01, 0.0), (0.01, 0.0), (0.05, 0.01), (0.2, 0.05), (0.3, 0.3), (0.5, 0.2)];
        variants
            .repeat(repeats)
            .into_iter()
            .for_each(|(before, after)| spectra.push(before, after));
        (spectra.classes(), spectra.wilcoxon())
    };
    assert_eq!(tested(1).0, [[0, 2], [2, 1], [1, 1], [3, 2]]);
    for (repeats, statistic, log10_p) in [
        (1, 24.5, -0.48173502714),
        (20, 9800.0, -6.06265264173),
        (5000, 612500000.0, -1322.03579917358),
    ] {
        let found = tested(repeats).1;
        assert_eq!(found.statistic, statistic);
        assert!((found.log10_p / log10_p - 1.0).abs() < 1e-9, "{found:?}");
    }
    assert_eq!(Spectra::default().wilcoxon().log10_p, 0.0);
}

#[test]
fn a_hull_has_only_the_corners() {
    let grid = (0..25).map(|at| [f64::from(at % 5), f64::from(at / 5)]);
    let hull = Hull::new(grid.chain([[2.0, 6.0], [-0.0, 0.0]]));
    assert_eq!(hull.corners, [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 6.0], [0.0, 4.0]]);
    assert_eq!(hull.area(), 20.0);
    assert_eq!(Hull::new([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).area(), 0.0);
    assert_eq!(Hull::new([]).area(), 0.0);
}
