//! A Markdown page with sections that are generated.

use std::path::PathBuf;

use plr_tests::device::or_fail;

pub struct Page(pub PathBuf);

impl Page {
    /// Replaces what stands between `<!-- section -->` and `<!-- /section -->`, and nothing else.
    pub fn rewrite(&self, section: &str, text: &str) {
        let (start, end) = (format!("<!-- {section} -->\n"), format!("<!-- /{section} -->"));
        let page = or_fail(std::fs::read_to_string(&self.0));
        let parts = page.split_once(&start).zip(page.split_once(&end));
        let ((before, _), (_, after)) =
            parts.unwrap_or_else(|| panic!("{} has no section {section}", self.0.display()));
        let page = [before, &start, text, &end, after].concat();
        or_fail(plr_train::unstable::write_atomically(&self.0, page.as_bytes()));
        eprintln!("{text}");
    }
}

/// `heading` holds the columns' names, with ` | ` between them.
pub fn table(heading: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = format!("| {heading} |\n|{}\n", "---|".repeat(heading.split('|').count()));
    for row in rows {
        table += &format!("| {} |\n", row.join(" | "));
    }
    table
}

/// With commas between the thousands.
pub fn number(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// How many times `ours` is as fast as `theirs`, rounded down.
pub fn speed_up(theirs: u64, ours: u64) -> String {
    format!("{:.2}×", (100 * theirs / ours) as f64 / 100.0)
}
