//! The statements of a NEXUS file that bear on its trees: `taxlabels`, `translate` and `tree`.

use base::FileError;

use super::scanner::{Scanner, Word};
use super::tips::Tips;
use super::tree;
use crate::Tree;

/// Adds the file's trees to `trees`, and returns whether it stops inside one more.
pub fn read<'a>(
    scanner: &mut Scanner<'a>,
    tips: &mut Tips<'a>,
    trees: &mut Vec<Tree>,
) -> Result<bool, FileError> {
    let mut in_trees = false;
    while scanner.peek()?.is_some() {
        let command = scanner.word(ends_word)?.to_ascii_lowercase();
        if in_trees && !trees.is_empty() && scanner.is_in_last_statement() {
            return Ok(!command.starts_with(b"e"));
        }
        match &command[..] {
            b"#nexus" => {}
            b"tree" | b"utree" if in_trees => {
                while scanner.peek()?.is_some_and(|byte| byte != b'(' && byte != b';') {
                    scanner.word(|byte| matches!(byte, b'=' | b'(' | b';'))?;
                    scanner.eat(b'=')?;
                }
                trees.push(tree::read(scanner, tips)?);
            }
            b"begin" => in_trees = words(scanner)?.concat().concat().eq_ignore_ascii_case(b"trees"),
            b"taxlabels" => tips.list(words(scanner)?.concat()),
            b"translate" => {
                let entries = words(scanner)?.into_iter().filter(|entry| !entry.is_empty());
                let pair = |entry: Vec<Word<'a>>| match &entry[..] {
                    [label, name @ ..] if !name.is_empty() => {
                        Ok((label.clone(), name.join(&b' ').into()))
                    }
                    _ => Err(scanner.error("an entry of the translate table has no name; add it")),
                };
                tips.translate(entries.map(pair).collect::<Result<_, _>>()?);
            }
            _ => drop(words(scanner)?),
        }
    }
    Ok(false)
}

fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b',' || byte == b';'
}

/// The rest of a statement, as the words between its commas.
fn words<'a>(scanner: &mut Scanner<'a>) -> Result<Vec<Vec<Word<'a>>>, FileError> {
    let (mut entries, mut entry) = (Vec::new(), Vec::new());
    while scanner.peek()?.is_some() && !scanner.eat(b';')? {
        match scanner.eat(b',')? {
            true => entries.push(std::mem::take(&mut entry)),
            false => entry.push(scanner.word(ends_word)?),
        }
    }
    entries.push(entry);
    Ok(entries)
}
