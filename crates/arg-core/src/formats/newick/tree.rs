//! One tree in Newick's notation, read with no recursion so that any depth is safe.

use base::FileError;
use base::memory::Gathered;
use base::words::quoted;

use super::scanner::{Scanner, Word};
use super::tips::Tips;
use crate::Tree;

/// The memory that a node takes while its tree is read.
const READING_BYTES: usize = 128;

/// A node, in the order in which the text finishes them.
struct Node {
    is_tip: bool,
    /// Counted among the inner nodes.
    parent: u32,
    length: Option<f64>,
}

fn ends_label(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b',' | b':' | b';' | b'\n' | b'\r')
}

/// Reads a tree and its semicolon, which the last tree of a file may lack.
pub fn read<'a>(scanner: &mut Scanner<'a>, tips: &mut Tips<'a>) -> Result<Tree, FileError> {
    if scanner.peek()? != Some(b'(') {
        return Err(scanner.error("a tree must start with (; remove any other text"));
    }
    let (mut nodes, mut labels) = (Vec::<Node>::new(), Vec::new());
    // The finished children of all open groups, and where each group's start.
    let (mut children, mut groups) = (Vec::new(), Vec::new());
    let (mut inner, mut gathered) = (0, Gathered::default());
    loop {
        while scanner.eat(b'(')? {
            gathered.add(READING_BYTES)?;
            groups.push(children.len());
        }
        gathered.add(READING_BYTES)?;
        let (label, length) = label_and_length(scanner)?;
        if label.is_empty() && scanner.peek()?.is_some() {
            return Err(scanner.error("a tip has no name; name every tip"));
        }
        labels.push(label);
        children.push(nodes.len());
        nodes.push(Node { is_tip: true, parent: 0, length });
        while !groups.is_empty() && scanner.eat(b')')? {
            children
                .drain(groups.pop().unwrap_or(0)..)
                .for_each(|child| nodes[child].parent = inner);
            children.push(nodes.len());
            nodes.push(Node { is_tip: false, parent: 0, length: label_and_length(scanner)?.1 });
            inner += 1;
        }
        match scanner.peek()? {
            Some(b';') | None if groups.is_empty() => break,
            Some(b',') if !groups.is_empty() => scanner.eat(b',')?,
            None => return Err(scanner.error("the file ends inside a tree; is it cut short?")),
            Some(byte) => {
                return Err(scanner.error(format!(
                    "{} is out of place; check that brackets match, that each tree ends in a \
                     semicolon, and that names with brackets or commas are quoted",
                    quoted(byte.escape_ascii())
                )));
            }
        };
    }
    // A branch above the root carries no variants.
    nodes.pop();
    scanner.gathered.add(2 * size_of::<Tree>() + 12 * nodes.len() + 64)?;
    let tree = tips.number(&labels).and_then(|tips| assemble(&nodes, &tips));
    let tree = tree.map_err(|fault| scanner.error(fault))?;
    scanner.eat(b';')?;
    Ok(tree)
}

/// The length follows the last colon, so that `:support:length` and names with colons are read.
fn label_and_length<'a>(scanner: &mut Scanner<'a>) -> Result<(Word<'a>, Option<f64>), FileError> {
    let (mut label, mut last) = (scanner.word(ends_label)?, None::<Word>);
    while scanner.eat(b':')? {
        if let Some(earlier) = last.replace(scanner.word(ends_label)?) {
            label = [&label[..], b":", &earlier].concat().into();
        }
    }
    let Some(text) = last else { return Ok((label, None)) };
    match fast_float2::parse(&text) {
        Ok(length) if (0.0..f64::INFINITY).contains(&length) => Ok((label, Some(length))),
        _ if scanner.peek()?.is_none() => {
            Err(scanner.error("the file ends inside a tree; is it cut short?"))
        }
        parsed => {
            let fault = if parsed.is_ok_and(|length: f64| length < 0.0) {
                "is negative"
            } else {
                "is not a number"
            };
            let text = quoted(String::from_utf8_lossy(&text));
            Err(scanner
                .error(format!("the branch length {text} {fault}; lengths must be 0 or more")))
        }
    }
}

fn assemble(nodes: &[Node], tips: &[u32]) -> Result<Tree, String> {
    match nodes.iter().filter(|node| node.length.is_none()).count() {
        0 => {}
        all if all == nodes.len() => {
            return Err("the tree has no branch lengths; have the tree program write them".into());
        }
        some => return Err(format!("{some} of the tree's branches have no length; give each one")),
    }
    let (mut parents, mut lengths) = (vec![0; nodes.len()], vec![0.0; nodes.len()]);
    let (mut next_tip, mut next_inner) = (0, tips.len());
    for node in nodes {
        let number = if node.is_tip { tips[next_tip] as usize } else { next_inner };
        *(if node.is_tip { &mut next_tip } else { &mut next_inner }) += 1;
        parents[number] = tips.len() as u32 + node.parent;
        lengths[number] = node.length.unwrap_or(0.0);
    }
    Tree::new(tips.len(), parents, lengths).map_err(|fault| fault.to_string())
}
