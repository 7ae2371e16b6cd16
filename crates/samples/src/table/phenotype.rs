//! A column as a trait: quantitative, or cases and controls.

use std::path::PathBuf;

use base::FileError;
use base::words::{count, quoted};

use super::layout::Column;
use super::numbers::{Cell, PLINK_MISSING, has_marks_only};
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
        let place = self.get(column)?;
        let (Numbers { name, values, notes }, binary) = match self.two_words(place)? {
            Some(read) => read,
            None => self.two_numbers(place, self.numbers(column)?),
        };
        let phenotype = Phenotype { name, values, binary, notes, path: self.path.clone() };
        phenotype.check_varies(&phenotype.values.iter().flatten().copied().collect::<Vec<_>>())?;
        Ok(phenotype)
    }

    fn two_numbers(&self, column: &Column, mut numbers: Numbers) -> (Numbers, Option<Binary>) {
        let all = self.all_numbers(column);
        let is_code = |value: &f64| [0.0, 1.0, 2.0].contains(value);
        if !all.iter().chain(numbers.values.iter().flatten()).all(is_code) || !all.contains(&1.0) {
            return (numbers, None);
        }
        let control = if all.contains(&2.0) { 1.0 } else { 0.0 };
        if control == 1.0 && all.contains(&0.0) {
            // Whoever names a code other than PLINK's does not follow PLINK: these are counts.
            if self.missing.as_ref().is_some_and(|code| code.parse() != Ok(PLINK_MISSING)) {
                return (numbers, None);
            }
            let note = self.drop_code(column, &mut numbers.values, 0.0);
            numbers.notes.push(note + "; give --missing=NA if 0, 1 and 2 are quantities");
        }
        numbers.values.iter_mut().flatten().for_each(|value| *value -= control);
        (numbers, Some(Binary { case: (control + 1.0).to_string(), control: control.to_string() }))
    }

    /// The column as cases and controls, unless it has numbers.
    fn two_words(&self, column: &Column) -> Result<Option<(Numbers, Option<Binary>)>, FileError> {
        self.check_widths()?;
        let (mut words, mut codes) = (Vec::<String>::new(), Vec::new());
        for (record, &row) in self.rows.iter().enumerate() {
            let Some(word) = self.word(row, column) else {
                codes.push(None);
                continue;
            };
            if self.cell(row, column) != Cell::Text || has_marks_only(&word) {
                return Ok(None);
            }
            let seen = words.iter().position(|seen| seen.eq_ignore_ascii_case(&word));
            if let (None, [first, second]) = (seen, &words[..]) {
                let [word, first, second] = [&*word, first, second].map(quoted);
                let message = format!(
                    "{} holds {word} besides {first} and {second}; a trait is numbers or two \
                     words, with NA for a missing value",
                    self.describe(column)
                );
                return Err(self.error_at(record, message));
            }
            codes.push(seen.or(Some(words.len())));
            words.extend(seen.is_none().then(|| word.into_owned()));
        }
        let rank = |word: &String| {
            let word = word.to_lowercase();
            (i8::from(CASES.contains(&&*word)) - i8::from(CONTROLS.contains(&&*word)), word)
        };
        let (case, binary) = match &words[..] {
            [a, b] if rank(a) > rank(b) => {
                (0, Some(Binary { case: a.clone(), control: b.clone() }))
            }
            [a, b] => (1, Some(Binary { case: b.clone(), control: a.clone() })),
            _ => (1, None),
        };
        let values = codes.iter().map(|code| code.map(|code| f64::from(code == case))).collect();
        Ok(Some((Numbers { name: column.name.clone(), values, notes: Vec::new() }, binary)))
    }
}
