//! A column as a trait: quantitative, or cases and controls.

use std::path::PathBuf;

use base::FileError;
use base::words::{count, quoted};

use super::layout::Column;
use super::scan::{Cell, Levels, PLINK_MISSING, Scan};
use super::{Joined, Numbers};

/// Words that tell which of two is the case, in lower case.
const CASES: &[&str] = &[
    "case",
    "cases",
    "affected",
    "yes",
    "y",
    "true",
    "t",
    "positive",
    "pos",
    "present",
    "resistant",
    "r",
    "diseased",
    "sick",
    "dead",
    "high",
];
const CONTROLS: &[&str] = &[
    "control",
    "controls",
    "ctrl",
    "unaffected",
    "no",
    "n",
    "false",
    "negative",
    "neg",
    "absent",
    "susceptible",
    "sensitive",
    "s",
    "healthy",
    "normal",
    "alive",
    "low",
];

/// How a binary trait is written in its table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Binary {
    /// The code of a case, whose value is 1.
    pub case: String,
    /// The code of a control, whose value is 0.
    pub control: String,
}

/// A trait.
#[derive(Debug, Clone, PartialEq)]
pub struct Phenotype {
    /// The column's name.
    pub name: String,
    /// Each record's value, if it has one.
    pub values: Vec<Option<f64>>,
    /// The coding, if the trait is binary. Its values are then 0 and 1.
    pub binary: Option<Binary>,
    /// Lines for a run's summary, on codes that were taken for missing values.
    pub notes: Vec<String>,
    path: Option<PathBuf>,
}

impl Phenotype {
    /// The values of these records. Fails if one has none, or if they are all the same.
    pub fn select(&self, records: &[usize]) -> Result<Vec<f64>, FileError> {
        let values = records.iter().map(|&record| self.values.get(record).copied().flatten());
        let values: Option<Vec<_>> = values.collect();
        let values =
            values.ok_or_else(|| self.error("is missing for a record that is analysed"))?;
        self.check_varies(&values)?;
        Ok(values)
    }

    fn check_varies(&self, values: &[f64]) -> Result<(), FileError> {
        match values {
            [] => Err(self.error("has no value for any analysed sample; choose another trait")),
            [first, rest @ ..] if rest.iter().all(|value| value == first) => {
                let records = count(values.len(), "record");
                Err(self.error(&format!("is constant over its {records}; choose another trait")))
            }
            _ => Ok(()),
        }
    }

    fn error(&self, fault: &str) -> FileError {
        let message = format!("the trait {} {fault}", quoted(&self.name));
        FileError { path: self.path.clone(), ..FileError::new(message) }
    }
}

impl Joined {
    /// A column as a trait, which must vary.
    ///
    /// It is binary if it holds 0 and 1, or 1 and 2 (0 is then missing), or two words. The case is
    /// the higher number, or a word such as `case`, `yes` or `resistant`, or else the later word.
    pub fn phenotype(&self, column: usize) -> Result<Phenotype, FileError> {
        let column = self.aligned(column)?;
        let scan = self.scan(column);
        let is_words = scan.records.iter().all(|&cell| cell == Cell::Word || !self.is_level(cell));
        let (Numbers { name, values, notes }, binary) = match is_words {
            true => self.two_words(column)?,
            false => self.two_numbers(column, &scan)?,
        };
        let phenotype = Phenotype { name, values, binary, notes, path: self.path.clone() };
        phenotype.check_varies(&phenotype.values.iter().flatten().copied().collect::<Vec<_>>())?;
        Ok(phenotype)
    }

    fn two_numbers(&self, column: &Column, scan: &Scan) -> Result<Coded, FileError> {
        let mut numbers = self.numbers_of(column, scan, "")?;
        let own: Vec<_> = numbers.values.iter().flatten().copied().collect();
        // Other rows help to tell the coding, unless they hold something else, such as a total.
        let (own, all) = (count_codes(&own), count_codes(&scan.all_numbers));
        // Whoever names a code other than PLINK's does not follow PLINK.
        let as_plink = self.missing.as_ref().is_none_or(|code| code.parse() == Ok(PLINK_MISSING));
        let control = match own.map(|own| all.unwrap_or(own)) {
            Some((_, 1.., 0)) => 0.0,
            Some((0, 1.., _)) => 1.0,
            Some((zeros, ones @ 1.., twos)) if as_plink && all.is_some() => {
                if zeros > ones + twos {
                    return Err(self.error(format!(
                        "{} holds 1, 2 and mostly 0; give --missing=0 if 0 is missing and 2 a \
                         case, or --missing=NA if they are quantities",
                        self.describe(column)
                    )));
                }
                let note = self.drop_code(column, &mut numbers.values, 0.0);
                numbers.notes.push(note + "; give --missing=NA if 0, 1 and 2 are quantities");
                1.0
            }
            _ => return Ok((numbers, None)),
        };
        numbers.values.iter_mut().flatten().for_each(|value| *value -= control);
        let binary = Binary { case: (control + 1.0).to_string(), control: control.to_string() };
        Ok((numbers, Some(binary)))
    }

    fn two_words(&self, column: &Column) -> Result<Coded, FileError> {
        let Levels { names, records } = self.levels(column);
        // In the order in which they occur, each as it is first spelled.
        let (mut words, mut codes) = (Vec::<&String>::new(), Vec::new());
        for (record, level) in records.into_iter().enumerate() {
            let Some(word) = level.map(|level| &names[level]) else {
                codes.push(None);
                continue;
            };
            let seen = words.iter().position(|seen| seen.eq_ignore_ascii_case(word));
            if let (None, &[first, second]) = (seen, &words[..]) {
                let [word, first, second] = [word, first, second].map(quoted);
                let message = format!(
                    "{} holds {word} besides {first} and {second}; a trait is numbers or two \
                     words, with NA for a missing value",
                    self.describe(column)
                );
                return Err(self.error_at(record, message));
            }
            codes.push(seen.or(Some(words.len())));
            words.extend(seen.is_none().then_some(word));
        }
        let case = (0..words.len()).max_by_key(|&word| rank(words[word])).unwrap_or(0);
        let binary = (words.len() == 2)
            .then(|| Binary { case: words[case].clone(), control: words[1 - case].clone() });
        let values = codes.iter().map(|code| code.map(|code| f64::from(code == case))).collect();
        Ok((Numbers { name: column.name.clone(), values, notes: Vec::new() }, binary))
    }
}

type Coded = (Numbers, Option<Binary>);

/// How often 0, 1 and 2 occur, if nothing else does.
fn count_codes(values: &[f64]) -> Option<(usize, usize, usize)> {
    let counts = [0.0, 1.0, 2.0].map(|code| values.iter().filter(|&&value| value == code).count());
    (counts.iter().sum::<usize>() == values.len()).then_some(counts.into())
}

/// Of two words, the case ranks higher.
fn rank(word: &str) -> (i8, String) {
    let word = word.to_lowercase();
    let is_control = CONTROLS.contains(&&*word)
        || ["non", "not ", "not_", "no ", "no_", "un"].iter().any(|not| word.starts_with(not));
    (i8::from(CASES.contains(&&*word)) - i8::from(is_control), word)
}
