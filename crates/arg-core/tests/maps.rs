//! Genetic maps in each layout.

use arg_core::formats::maps::Maps;
use base::FileError;
use base::table::Table;

fn points(text: &str) -> Result<Vec<(f64, f64)>, FileError> {
    Ok(Maps::read(Table::new(text.as_bytes())?)?.of(Some("7"))?.points().to_vec())
}

#[test]
fn every_layout_gives_the_same_map() {
    for text in [
        "position COMBINED_rate(cM/Mb) Genetic_Map(cM)\n5000 9 0.5\n8000 9 2\n",
        "pos COMBINED_rate Genetic_Map\n5000 9 0.5\n8000 9 2\n",
        "5000 9 0.5\n8000 9 2\n",
        "Chromosome\tPosition(bp)\tRate(cM/Mb)\tMap(cM)\nchr7\t5000\t9\t0.5\nchr7\t8000\t9\t2\n",
        "chr7 5000 9 0.5\nchr7 8000 9 2\n",
        "7 rs1 0.5 5000\n7 . 2 8000\n8 rs3 0 1\n",
        "7 1 0.5 5000\n7 2 2 8000\n",
        "7 rs1 0.5 5000 A C\n7 rs2 2 8000 G T\n",
        "pos chr cM\n5000 7 0.5\n8000 7 2\n",
        "My map\r\nPOSITION;RATE;CM\r\n\r\n5000;9;0,5\r\n8000;9;2\r\n",
    ] {
        assert_eq!(points(text), Ok(vec![(5000.0, 0.5), (8000.0, 2.0)]), "{text}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, cause) in [
        ("5000 9 0.5\n4000 9 2\n", Some(2), "sort the map"),
        ("5000 9 0.5\n8000 9 0.4\n", Some(2), "cumulative"),
        ("5000 9 0.5\n8000 9 NA\n", Some(2), "column 3"),
        ("7 a 0 5000\n7 b 0 8000\n", None, "never rises"),
        ("8 a 0 5000\n8 b 1 8000\n", None, "no chromosome \"7\""),
        ("hello\n", None, "not a genetic map"),
    ] {
        let error = points(text).unwrap_err();
        assert!(error.line == line && error.message.contains(cause), "{text}: {error}");
    }
}
