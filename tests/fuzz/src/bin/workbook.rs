//! The sheets of a workbook. They are zipped here, since the archive's CRCs stop nearly every input.

#![no_main]

#[allow(dead_code, reason = "the seeds need the rest")]
#[path = "../../../../plr-train/tests/data/files.rs"]
mod files;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let sheets = text.split('\n').zip(["name=\"up\"", "name=\"down\""]).map(|(sheet, name)| {
        let (rows, more) = sheet.split_once('\t').unwrap_or((sheet, ""));
        (name.to_owned(), rows.to_owned(), more)
    });
    plr_fuzz::read(&files::workbook_of(&Vec::from_iter(sheets)));
});
