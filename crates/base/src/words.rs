//! Numbers and lists as messages show them.

use std::fmt::Display;

/// A whole number with thousands separators: `5,288`.
pub fn number(n: usize) -> String {
    let digits = n.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count of things whose plural ends in "s".
/// ```
/// assert_eq!(base::words::count(1, "tree"), "1 tree");
/// assert_eq!(base::words::count(110_718, "tree"), "110,718 trees");
/// ```
pub fn count(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(n), if n == 1 { "" } else { "s" })
}

/// A size in decimal units.
/// ```
/// assert_eq!(base::words::bytes(111_873_728.0), "111.9 MB");
/// ```
pub fn bytes(size: f64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.iter().find(|(unit, _)| size >= *unit) {
        Some((unit, name)) => format!("{:.1} {name}", size / unit),
        None => format!("{size} bytes"),
    }
}

/// The first three items, each [`quoted`], and an ellipsis if there are more.
pub fn examples(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut shown: Vec<_> = items.into_iter().take(4).map(quoted).collect();
    if let Some(fourth) = shown.get_mut(3) {
        *fourth = "…".into();
    }
    shown.join(", ")
}

/// A user's text in quotes, with control characters escaped, and cut if it is long.
pub fn quoted(text: impl Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
