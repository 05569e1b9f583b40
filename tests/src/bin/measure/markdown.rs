//! Tables and figures as the docs write them.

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
