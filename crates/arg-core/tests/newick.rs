//! Newick and NEXUS as programs and people write them.

use arg_core::formats::newick::{self, TreeFile};
use arg_core::{Genealogy, Request};

fn read(text: &str) -> TreeFile {
    newick::read(text.as_bytes()).unwrap()
}

#[test]
fn decorations_do_not_change_the_tree() {
    let plain = read("((a:1,b:2):3,c:0);");
    for text in [
        "((a:1,b:2)94.3/99:3,c:0)root:0.5;",
        "[&R] ((a[&x={1,2}]:1,b:[&rate=0.1]2[98]):1.00:3,[a [nested] comment]c:0);",
        "(('a':1e0,\"b\":0.2E+1)'inner (node)':+3.,c:-0.0)",
        "\u{feff}\r\n(\r\n  ( a : 1 ,\r\n b : 2 ) : 3 ,\r\n c : 0\r\n) ;\r\n\r\n",
        "#NEXUS\nBEGIN TREES;\nTREE * 'the = tree' [&lnP=-1] = [&U] ((a:1,b:2):3,c:0);\nEND;\n",
        "#nexus\nbegin data; matrix tree ACGT; end;\nbegin trees; tree t=((a:1,b:2):3,c:0);",
        "#NEXUS\nbegin taxa; taxlabels a b c; end; begin trees; tree t = (3:0,(b:2,1:1):3); end;",
        "#NEXUS\nbegin trees; translate 7 a, 8 'b', 9 c,; tree t = (9:0,(8:2,7:1):3);\nend",
    ] {
        assert_eq!(read(text), plain, "{text}");
    }
}

#[test]
fn names_are_kept_as_written() {
    let file =
        read("('E. coli: K-12':1,'it''s':1,A/Hong_Kong|2004=#1:1,O'Brien:1,chr1:100:1,Zoë 007:1);");
    assert_eq!(
        file.phylogenies.names(),
        ["E. coli: K-12", "it's", "A/Hong_Kong|2004=#1", "O'Brien", "chr1:100", "Zoë 007"]
    );
}

#[test]
fn a_run_that_is_still_going_gives_its_whole_trees() {
    let whole = "#NEXUS\nbegin trees;\ntree a = (x:1,y:1);\ntree b = (y:2,x:3);\n";
    assert_eq!(
        (read(whole).phylogenies.trees()[1].lengths(), read(whole).unfinished),
        (&[3.0, 2.0][..], false)
    );
    let cut = read(&format!("{whole}tree c = (x:1,y"));
    assert_eq!((cut.phylogenies, cut.unfinished), (read(whole).phylogenies, true));
}

#[test]
fn a_ladder_of_100_000_tips_does_not_overflow_the_stack() {
    let rungs: String = (1..100_000).map(|tip| format!(",t{tip}:{tip}):1")).collect();
    let ladder = read(&format!("{}t0:1{rungs};", "(".repeat(99_999))).phylogenies;
    let request = Request::all(100_000);
    let graph = ladder.clades(&request).next().unwrap().unwrap();
    assert!(graph.sizes()[100_000..].iter().copied().eq(2..=100_000));
}

#[test]
fn faults_name_their_line_and_cause() {
    for (second, cause) in [
        ("(a,b,c);", "no branch lengths"),
        ("(a:1,b,c:1);", "1 of the tree's branches"),
        ("(a:1,b:-1,c:1);", "\"-1\" is negative"),
        ("(a:1,b:nan,c:1);", "\"nan\" is not a number"),
        ("(a:1,b:1x,c:1);", "\"1x\" is not a number"),
        ("(a:1,b:1,a:1);", "\"a\" is in the tree twice"),
        ("(a:1,b:1,d:1);", "\"d\" is not in the first tree"),
        ("(a:1,b:1);", "lacks the first tree's \"c\""),
        ("(a:1,b:1,:1);", "no name"),
        ("(a:1,b:1,c:1));", "\")\" is out of place"),
        ("(a:1,b:1,c:", "cut short"),
        ("(a:1,b:1,'c:1);", "closing quote"),
        ("(a:1,b:1,[c:1);", "has no ]"),
    ] {
        let error = newick::read(format!("(a:1,b:1,c:1);\n{second}").as_bytes()).unwrap_err();
        assert!(error.line == Some(2) && error.message.contains(cause), "{second}: {error}");
    }
    assert!(newick::parse(b"(a:1,a:1);").unwrap_err().message.contains("twice"));
    assert!(newick::parse(b"#NEXUS begin data; end;").unwrap_err().message.contains("no tree"));
}
