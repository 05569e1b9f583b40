//! Numbers and labels as the report writes them.

use maud::{Markup, html};

use crate::base::text::printable;

/// A share from 0 to 1.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// A whole number, with commas between thousands.
pub(crate) fn count(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

/// A user's text. It is cut to its room by the style, and cannot turn the text around it.
pub(crate) fn label(text: &str) -> Markup {
    let text = printable(text);
    html! { bdi.label title=(text) { (text) } }
}

/// The end of a user's text, for where it is the end that tells texts apart.
pub(crate) fn tail(text: &str, most: usize) -> String {
    let text = printable(text);
    match text.chars().count().saturating_sub(most) {
        0 => text,
        extra => format!("…{}", text.chars().skip(extra + 1).collect::<String>()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_texts_cut_between_characters() {
        assert_eq!([0, 999, 1000, 1_002_030].map(count), ["0", "999", "1,000", "1,002,030"]);
        assert_eq!(["größe", "übergröße"].map(|text| tail(text, 5)), ["größe", "…röße"]);
    }
}
