//! Writing trees as NEXUS, in the layout of MrBayes's samples.

use std::io::{self, Write};

use crate::{Phylogenies, Tree};

/// Writes rooted trees, with nine digits for each length. FigTree and TreeAnnotator open the file.
/// ```
/// use arg_core::formats::newick;
///
/// let trees = newick::parse(b"((2:1,'it''s (1)':1):2,1:3);")?.phylogenies;
/// let mut text = Vec::new();
/// newick::write_nexus(&trees, &mut text)?;
/// assert_eq!(newick::parse(&text)?.phylogenies, trees);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_nexus(trees: &Phylogenies, mut out: impl Write) -> io::Result<()> {
    write!(out, "#NEXUS\nbegin trees;\n  translate")?;
    for (tip, name) in trees.names().iter().enumerate() {
        write!(out, "{}\n    {} ", if tip == 0 { "" } else { "," }, tip + 1)?;
        match name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte)) {
            true => write!(out, "{name}")?,
            false => write!(out, "'{}'", name.replace('\'', "''"))?,
        }
    }
    writeln!(out, ";")?;
    for (number, tree) in trees.trees().iter().enumerate() {
        write!(out, "  tree STATE_{number} = [&R] ")?;
        write_tree(tree, &mut out)?;
    }
    writeln!(out, "end;")
}

fn write_tree(tree: &Tree, out: &mut impl Write) -> io::Result<()> {
    let root = tree.parents().len();
    let (mut first_child, mut next_sibling) = (vec![None; root + 1], vec![None; root + 1]);
    for (node, &parent) in tree.parents().iter().enumerate().rev() {
        next_sibling[node] = first_child[parent as usize].replace(node);
    }
    let mut node = root;
    loop {
        while let Some(child) = first_child[node] {
            out.write_all(b"(")?;
            node = child;
        }
        write!(out, "{}", node + 1)?;
        loop {
            if node == root {
                return writeln!(out, ";");
            }
            let next = next_sibling[node];
            write!(out, ":{:.8e}{}", tree.lengths()[node], if next.is_some() { "," } else { ")" })?;
            node = next.unwrap_or(tree.parents()[node] as usize);
            if next.is_some() {
                break;
            }
        }
    }
}
