//! Tables as people save them give the cells of the clean one.

use std::io::Write;

use base::table::Table;

fn cells(bytes: &[u8]) -> Vec<(String, Option<f64>)> {
    let mut table = Table::new(bytes).unwrap();
    table.skip_title();
    table.rows().unwrap().iter().map(|row| (row.cell(0).to_owned(), row.parse(1))).collect()
}

#[test]
fn saved_forms_give_the_same_cells() {
    let clean = "id\tcm\n007\t171.5\nZoë\t-2e3\n";
    let expected = [("id", None), ("007", Some(171.5)), ("Zoë", Some(-2000.0))];
    let expected = expected.map(|(id, value)| (id.to_owned(), value));
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(clean.as_bytes()).unwrap();
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean,
        "id cm\n  007   171.5\nZoë\t-2e3",
        "\u{feff}id,cm\r\n007,171.5\r\n\r\n,\r\nZoë,-2e3\r\n",
        "id;cm\r007;171,5\rZoë;-2e3\r",
        "id cm\n007 171,5\nZoë -2,0e3\n",
        "Heights, by visit\n\nid\tcm\n007\t171.5\nZoë\t-2e3\n",
        "Heights,,\nid,cm,\n007,171.5,\nZoë,-2e3,\n",
        "Heights of the cohort\nid cm\n007 171.5\nZoë -2e3\n",
        "\"id\" \"cm\"\n\"007\" 171.5\n\"Zoë\" -2e3\n",
        "id , cm\n \"007\" , \"171.5\"\nZoë\u{a0}, -2e3\n",
    ];
    for form in
        texts.map(|t| t.as_bytes().to_vec()).into_iter().chain([utf16, gzip.finish().unwrap()])
    {
        assert_eq!(cells(&form), expected, "{:?}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn quotes_and_tabs_keep_a_name_whole() {
    assert_eq!(cells(b"\"a, \"\"b\"\"\",1\nc,2\n")[0], ("a, \"b\"".to_owned(), Some(1.0)));
    assert_eq!(cells(b"Homo sapiens\t1\nPan\t2\n")[0], ("Homo sapiens".to_owned(), Some(1.0)));
    assert_eq!(cells(b"a"), [("a".to_owned(), None)]);
}

#[test]
fn an_ambiguous_number_is_an_error_on_its_line() {
    for text in ["a\t1\r\n\r\nb\t1,234\r\n", "a;0,5\n\nb;1.234\n"] {
        let rows = Table::new(text.as_bytes()).unwrap().rows().unwrap();
        let error = rows[1].number(1).unwrap_err().to_string();
        assert!(error.starts_with("line 3: column 2") && error.contains("ambiguous"), "{error}");
    }
}

#[test]
fn other_encodings_and_cut_gzip_are_named() {
    let error = Table::new(&b"id\nZo\xeb\n"[..]).err().unwrap();
    assert!(error.to_string().starts_with("line 2: this is not UTF-8 text; save"), "{error}");

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..5000).for_each(|i| writeln!(gzip, "{i}").unwrap());
    let whole = gzip.finish().unwrap();
    let error = Table::new(&whole[..whole.len() / 2]).and_then(Table::rows).unwrap_err();
    assert!(error.message.contains("cut short"), "{error}");
}

#[test]
fn notes_below_a_short_table_change_nothing() {
    for text in [
        "id,cm\na,1.5\nb,2\nMeasured in the spring\n",
        "id;cm\na;1,5\nb;2\nend\n",
        "Heights\nid\tcm\na\t1.5\nb\t2\nMeasured in the spring\n",
    ] {
        let expected = [("id", None), ("a", Some(1.5)), ("b", Some(2.0))];
        let expected = expected.map(|(id, value)| (id.to_owned(), value));
        assert_eq!(cells(text.as_bytes())[..3], expected, "{text:?}");
    }
}

#[test]
fn a_quoted_cell_may_span_lines_but_must_close() {
    let text = "id,note,cm\na,\"two\nlines\",1.5\nb,,2\nc,5'11\",3\n";
    let rows = Table::new(text.as_bytes()).unwrap().rows().unwrap();
    assert_eq!(rows[1].cells().collect::<Vec<_>>(), ["a", "two lines", "1.5"]);
    assert_eq!((rows[2].line(), rows[3].cell(1)), (4, "5'11\""));
    for text in ["id,x\n\"a,1\nb,2\nc,3\n", "id,x\n\"a,1\nb,2\n\"c\",3\nd,4\ne,5\n"] {
        let error = Table::new(text.as_bytes()).and_then(Table::rows).unwrap_err();
        assert!(error.to_string().starts_with("line 2: a quote opens"), "{error}");
    }
}

#[test]
fn the_first_decimal_may_come_late() {
    let whole = "a;1\n".repeat(100);
    assert_eq!(
        cells(format!("{whole}b;2,5\nc;1.5\n").as_bytes())[100..],
        [("b".into(), Some(2.5)), ("c".into(), None)]
    );
    assert_eq!(
        cells(format!("{whole}b;2.5\nc;1,5\n").as_bytes())[100..],
        [("b".into(), Some(2.5)), ("c".into(), None)]
    );
}

#[test]
fn a_comma_and_a_blank_after_a_number_separate() {
    let rows = Table::new("17, 0.5\n18, 2\n".as_bytes()).unwrap().rows().unwrap();
    assert_eq!((rows[0].cell(0), rows[0].number(1)), ("17", Ok(0.5)));
}
