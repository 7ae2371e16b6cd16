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
    assert_eq!(error.to_string(), "line 2: this is not UTF-8 text; save the file as UTF-8");

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..5000).for_each(|i| writeln!(gzip, "{i}").unwrap());
    let whole = gzip.finish().unwrap();
    let error = Table::new(&whole[..whole.len() / 2]).and_then(Table::rows).unwrap_err();
    assert!(error.message.contains("cut short"), "{error}");
}
