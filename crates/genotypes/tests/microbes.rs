//! Rtab tables, k-mer files and alignments.

mod common;

use common::*;
use genotypes::formats::{Input, kmers, rtab};
use genotypes::{Alignment, Alphabet, Error, Genotypes};
use samples::Samples;

#[test]
fn an_rtab_is_read_as_people_save_it() {
    let read = |text: &str| load(rtab::open(Input::bytes("x.Rtab", text)));
    let block = read("Gene\ta\tb\tc\ng1\t1\t0\t.\ng2\t0\t\t1\n").unwrap();
    assert_eq!((calls(&block), block.counts()[0].alleles), (vec![vec![2, 0, M], vec![0, M, 2]], 2));
    assert_eq!(read("Gene\ta\tb\tc\ng1\t1\t0\t\ng2\t0\t\t1\n").unwrap(), block);
    for text in [
        "\u{feff}Genes;;;\r\nGENE;a;b;c\r\n\r\ng1;1;0;NA\r\ng2;0;;1,0",
        "Gene,a,b,c\ng1,1,0,NaN\ng2,0,n/a,1\n",
        "\"a\" \"b\" \"c\"\n\"g1\" 1 0 NA\n\"g2\" 0 NA 1\n",
    ] {
        assert_eq!(read(text).unwrap(), block, "{text}");
    }
    assert_fails(
        read("Gene\ta\tb\ng1\t1\t0\ng2\t1"),
        "x.Rtab, line 3: this row has 1 value for 2 samples",
    );
    assert_fails(read("Gene\ta\tb\ng1\t1\t2\n"), "line 2: column 3 holds \"2\"");
    assert_fails(read("Gene\ta\ta\ng1\t1\t0\n"), "named twice");
}

#[test]
fn kmers_list_only_their_carriers() {
    let open = |text: &str, samples| kmers::open(Input::bytes("k.txt", text), samples);
    let text = "ACG | b:1 x:y:3\nTTT | a:1 b:2\nGGG |\n";
    assert_eq!(*open(text, None).unwrap().samples(), Samples::new(["b", "x:y", "a"]).unwrap());
    assert_eq!(calls(&load(open(text, None)).unwrap()), [[2, 2, 0], [2, 0, 2], [0, 0, 0]]);
    assert_eq!(
        calls(&load(open(text, Samples::new(["a", "z"]).ok())).unwrap()),
        [[0, 0], [2, 0], [0, 0]]
    );
    assert_fails(open(text, Samples::new(["z"]).ok()), "no ID matches");
    assert_fails(open("ACG | a:1\nTTT | a:1 b", None), "k.txt, line 2");
}

#[test]
fn fasta_and_nexus_give_one_alignment() {
    let read = |text: &str| Alignment::read(text.as_bytes());
    let expected = read(">a first\nACGT\nA\n>b\nACCT-\n\n>c'\nat?ua\n").unwrap();
    assert_eq!((expected.alphabet(), &expected.sequences()[2][..]), (Alphabet::Dna, &b"AT?TA"[..]));
    let sequential = "#NEXUS\n[a [nested]\ncomment;]\nBEGIN DATA; DIMENSIONS NTAX=3 NCHAR = 5;\n\
        FORMAT DATATYPE=DNA GAP=- MISSING=x; MATRIX a ACG\nTA\nb ACCT-\n'c''' AT{CG}TA;END;";
    let interleaved = "#nexus\nbegin taxa; dimensions ntax=3; end; begin characters; dimensions nchar=5;\n\
        format interleave matchchar=. missing=X; matrix\na AC G[3]\nb ..C\n'c''' .Tx\n\na TA\nb .-\n'c''' ..\n;";
    let mut written = Vec::new();
    expected.write_fasta(&mut written).unwrap();
    for text in [sequential, interleaved, str::from_utf8(&written).unwrap()] {
        assert_eq!(read(text).unwrap(), expected, "{text}");
    }
    let block = load(Ok::<_, Error>(Genotypes::from(expected))).unwrap();
    assert_eq!(calls(&block), [[0, 0, 2], [2, 0, M]]);
    assert_eq!((block.variants()[1].position, block.variants()[1].reference.as_str()), (3, "C"));

    assert_fails(read(">a\nACG\n>b\nAC\n"), "\"b\" has 2 sites and \"a\" has 3");
    assert_fails(read(">a\nACG\n>a\nACG\n"), "named twice");
    assert_fails(read(">a\nAC,\n"), "site 3 of \"a\"");
    assert_fails(read(&sequential.replace("NTAX=3", "NTAX=4")), "NTAX is 4");
    assert_fails(read(&interleaved[..interleaved.len() - 4]), "cut short");
    assert_fails(read("#NEXUS\nbegin trees; tree t = (a,b); end;"), "no DATA");
}
