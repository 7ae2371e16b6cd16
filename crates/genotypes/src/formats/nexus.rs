//! The DATA or CHARACTERS block of a NEXUS file, sequential or interleaved.

use base::FileError;
use base::memory::{self, Gathered};
use base::text::Lines;
use base::words::{count, quoted};
use rustc_hash::FxHashMap;

use super::fasta::{NAME_BYTES, Named};

/// The commands that matter are short, and a list of taxa need not be kept.
const MOST_WORDS: usize = 1000;

/// Reads the first matrix. `rest` is what follows `#NEXUS` on its line.
pub fn read(lines: Lines, rest: &[u8]) -> Result<Named, FileError> {
    let mut words = Words { lines, line: rest.to_vec(), at: 0 };
    let (mut block, mut settings) = (String::new(), FxHashMap::default());
    while let Some(command) = words.next()? {
        match command.to_ascii_lowercase().as_str() {
            ";" => {}
            "matrix" if block == "data" || block == "characters" => {
                let named = matrix(&mut words, &settings)?;
                // A gzipped file's checksum is at its end.
                while words.lines.read(&mut words.line)? {}
                return Ok(named);
            }
            command => {
                let mut rest = Vec::new();
                while let Some(word) = words.next()?.filter(|word| word != ";") {
                    rest.extend((rest.len() < MOST_WORDS).then(|| word.to_ascii_lowercase()));
                }
                match (command, block.as_str()) {
                    ("begin", _) => block = rest.concat(),
                    ("dimensions" | "format", "data" | "characters" | "taxa") => {
                        for (at, key) in rest.iter().enumerate() {
                            let value = rest.get(at + 2).filter(|_| rest[at + 1] == "=");
                            settings.insert(key.clone(), value.cloned().unwrap_or_default());
                        }
                    }
                    _ => {}
                }
            }
        }
    }
    Err(FileError::new("no DATA or CHARACTERS block has a MATRIX; give a file of sequences"))
}

fn matrix(words: &mut Words, settings: &FxHashMap<String, String>) -> Result<Named, FileError> {
    let is_on = |key: &str| settings.get(key).is_some_and(|value| value != "no");
    let size = |key: &str| settings.get(key).and_then(|value| value.parse::<usize>().ok());
    let symbol = |key: &str| settings.get(key).and_then(|value| value.bytes().next());
    let sites = size("nchar").ok_or_else(|| words.error("DIMENSIONS gives no NCHAR; add it"))?;
    if is_on("transpose")
        || is_on("tokens")
        || is_on("nolabels")
        || settings.get("datatype").is_some_and(|kind| kind == "continuous")
    {
        return Err(
            words.error("only a named row of characters for each taxon is read; save it as FASTA")
        );
    }
    let (interleaved, [gap, missing, matching]) =
        (is_on("interleave"), ["gap", "missing", "matchchar"].map(symbol));
    let ((mut names, mut sequences), mut rows) = (Named::default(), FxHashMap::default());
    let mut gathered = Gathered::default();
    loop {
        let cut = "the matrix does not end in a semicolon; is the file cut short?";
        let Some(name) = words.next()? else { return Err(words.error(cut)) };
        if name == ";" {
            break;
        }
        let row = match rows.get(&name) {
            Some(&row) if interleaved => row,
            _ => {
                gathered.add(NAME_BYTES + 2 * name.len())?;
                rows.insert(name.clone(), names.len());
                names.push(name);
                sequences.push(Vec::new());
                names.len() - 1
            }
        };
        while sequences[row].len() < sites
            && let Some(state) = words.state(!interleaved)?
        {
            let state = match Some(state.to_ascii_lowercase()) {
                same if same == matching => sequences[0].get(sequences[row].len()).copied(),
                same if same == gap => Some(b'-'),
                same if same == missing => None,
                _ => Some(state),
            };
            gathered.add(1)?;
            memory::reserve(&mut sequences[row], 1)?;
            sequences[row].push(state.unwrap_or(b'?'));
        }
    }
    if let Some(row) = sequences.iter().position(|sequence| sequence.len() != sites) {
        let (name, found) = (quoted(&names[row]), count(sequences[row].len(), "site"));
        return Err(
            words.error(&format!("{name} has {found} and NCHAR is {sites}; mend the matrix"))
        );
    }
    match size("ntax") {
        Some(taxa) if taxa != names.len() => {
            let found = count(names.len(), "sequence");
            Err(words.error(&format!("the matrix has {found} and NTAX is {taxa}; mend either")))
        }
        _ => Ok((names, sequences)),
    }
}

/// The text as words and characters, without its comments.
struct Words<'a> {
    lines: Lines<'a>,
    line: Vec<u8>,
    at: usize,
}

impl Words<'_> {
    fn error(&self, message: &str) -> FileError {
        FileError::at_line(self.lines.number(), message)
    }

    /// The next byte that is no blank or comment, on this line or, if `onward`, a later one.
    fn peek(&mut self, onward: bool) -> Result<Option<u8>, FileError> {
        let mut depth = 0_usize;
        loop {
            match self.line.get(self.at).copied() {
                None if (onward || depth > 0) && self.lines.read(&mut self.line)? => {
                    self.at = 0;
                    continue;
                }
                None => return Ok(None),
                Some(b'[') => depth += 1,
                Some(b']') if depth > 0 => depth -= 1,
                Some(byte) if depth > 0 || byte.is_ascii_whitespace() => {}
                Some(byte) => return Ok(Some(byte)),
            }
            self.at += 1;
        }
    }

    fn next(&mut self) -> Result<Option<String>, FileError> {
        let Some(first) = self.peek(true)? else { return Ok(None) };
        let (rest, mut word) = (&self.line[self.at + 1..], Vec::new());
        let len = match first {
            b';' | b'=' => {
                word.push(first);
                0
            }
            b'\'' | b'"' => {
                let mut bytes = rest.iter().copied().peekable();
                // A doubled quote stands for one.
                while let Some(byte) = bytes.next()
                    && (byte != first || bytes.next_if_eq(&first).is_some())
                {
                    word.push(byte);
                }
                rest.len() - bytes.len()
            }
            _ => {
                let ends = |byte: &u8| byte.is_ascii_whitespace() || b";=[".contains(byte);
                word.extend([first].iter().chain(rest.iter().take_while(|byte| !ends(byte))));
                word.len() - 1
            }
        };
        self.at += 1 + len;
        Ok(Some(String::from_utf8_lossy(&word).into_owned()))
    }

    /// The next character of a sequence. A set of states, as `{AG}` or `(01)`, is unknown.
    fn state(&mut self, onward: bool) -> Result<Option<u8>, FileError> {
        let (state, len) = match self.peek(onward)? {
            None | Some(b';') => return Ok(None),
            Some(b'{' | b'(') => {
                let end = self.line[self.at..].iter().position(|byte| b"})".contains(byte));
                (b'?', 1 + end.ok_or_else(|| self.error("a set of states is not closed; mend it"))?)
            }
            Some(state) => (state, 1),
        };
        self.at += len;
        Ok(Some(state))
    }
}
