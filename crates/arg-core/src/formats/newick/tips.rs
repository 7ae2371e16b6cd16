//! The tips that all trees of a file share, and the labels that stand for them.

use base::words::{examples, quoted};
use rustc_hash::FxHashMap;

use super::scanner::Word;

#[derive(Default)]
pub struct Tips<'a> {
    /// NEXUS's labels, each with its place in the file's list and the name that it stands for.
    translation: FxHashMap<Word<'a>, (usize, Word<'a>)>,
    names: Vec<String>,
    by_name: FxHashMap<Word<'a>, u32>,
}

fn shown(name: &[u8]) -> String {
    quoted(String::from_utf8_lossy(name))
}

impl<'a> Tips<'a> {
    /// Sets the labels of the trees that follow, each with the name that it stands for.
    pub fn translate(&mut self, pairs: Vec<(Word<'a>, Word<'a>)>) {
        let entries = pairs.into_iter().enumerate();
        self.translation = entries.map(|(place, (label, name))| (label, (place, name))).collect();
    }

    /// Lists the taxa. With no translate table, a label is a taxon's name or else its number.
    pub fn list(&mut self, taxa: Vec<Word<'a>>) {
        let entries = taxa.into_iter().enumerate();
        let number = |place: usize| Word::from((place + 1).to_string().into_bytes());
        let by_number = entries.clone().map(|entry| (number(entry.0), entry));
        self.translation = by_number.chain(entries.map(|entry| (entry.1.clone(), entry))).collect();
    }

    fn entry<'s>(&'s self, label: &'s Word<'a>) -> (usize, &'s Word<'a>) {
        self.translation.get(label).map_or((usize::MAX, label), |(place, name)| (*place, name))
    }

    /// The number of each tip of a tree. The first tree says which tips there are.
    pub fn number(&mut self, labels: &[Word<'a>]) -> Result<Vec<u32>, String> {
        if self.names.is_empty() {
            let mut entries: Vec<_> = labels.iter().map(|label| self.entry(label)).collect();
            entries.sort_by_key(|&(place, _)| place);
            let names: Vec<_> = entries.into_iter().map(|(_, name)| name.clone()).collect();
            let text = |name: &Word| str::from_utf8(name).map(str::to_owned);
            let texts = names.iter().map(text).collect::<Result<_, _>>();
            self.names =
                texts.map_err(|_| "a tip's name is not UTF-8 text; save the file as UTF-8")?;
            self.by_name = names.into_iter().zip(0..).collect();
        }
        let mut seen = vec![false; self.names.len()];
        let number = |label| {
            let name = self.entry(label).1;
            match self.by_name.get(name) {
                Some(&tip) if !std::mem::replace(&mut seen[tip as usize], true) => Ok(tip),
                Some(_) => Err(format!(
                    "the tip {} is in the tree twice; give each tip its own name",
                    shown(name)
                )),
                None => Err(format!(
                    "the tip {} is not in the first tree; all trees need the same tips",
                    shown(name)
                )),
            }
        };
        let numbers: Vec<_> = labels.iter().map(number).collect::<Result<_, _>>()?;
        if numbers.len() < self.names.len() {
            let lacking =
                self.names.iter().zip(seen).filter(|(_, seen)| !seen).map(|(name, _)| name);
            return Err(format!(
                "this tree lacks the first tree's {}; all trees need the same tips",
                examples(lacking)
            ));
        }
        Ok(numbers)
    }

    pub fn into_names(self) -> Vec<String> {
        self.names
    }
}
