//! Texts that are spelled apart, but probably mean the same.

use unicode_normalization::UnicodeNormalization;

/// Text without its letter case, its final point, what does not print, and its choice among
/// Unicode's equivalent forms.
pub(crate) fn folded(text: &str) -> String {
    // Files that were joined end to end keep their byte-order marks.
    let prints = |c: &char| !c.is_control() && !matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    let chars = text.trim_end_matches('.').chars().filter(prints);
    match text.is_ascii() {
        true => chars.map(|c| c.to_ascii_lowercase()).collect(),
        false => chars.nfkc().flat_map(char::to_lowercase).collect(),
    }
}

/// What is left of an ID however it was retyped, or saved as a number by a spreadsheet or R.
/// ```
/// use samples::likeness;
///
/// for (one, other) in [("007", "7.0"), ("100000", "1e+05"), ("Zoë", "ZOE\u{308}")] {
///     assert_eq!(likeness(one), likeness(other));
/// }
/// assert_ne!(likeness("9007199254740993"), likeness("9007199254740992"));
/// ```
pub fn likeness(id: &str) -> String {
    // Formats whose cells blanks separate have underscores for them.
    let id = folded(id.trim_matches([' ', '"', '\'', ',', ';'])).replace(' ', "_");
    // A float would lose the last digits of a long ID.
    if id.bytes().all(|byte| byte.is_ascii_digit()) {
        let zeros = id.len() - id.trim_start_matches('0').len();
        return id[zeros.min(id.len().saturating_sub(1))..].to_owned();
    }
    id.parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map_or(id, |number| number.to_string())
}
