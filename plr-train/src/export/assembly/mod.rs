//! Writes the builds for several cores as one assembly file, whose preprocessor picks among them.
//!
//! The firmware's own assembler gives the object its attributes, so no float ABI can clash. The
//! code stands as numbers. Only what refers to another section is spelled out, for the linker.

mod arm;
mod section;

use std::collections::BTreeMap;

use super::linked::Linked;
use super::split::Split;
use section::{Names, line};

/// A section of constants that refers to nothing: its alignment and its bytes.
type Constants<'a> = (u32, &'a [u8]);

/// The sections of all `builds`. `{macro_name}` must be a build's index, counted from 1, and every
/// name starts with `prefix`.
pub(super) fn write(
    builds: &[Linked<'_>],
    prefix: &str,
    macro_name: &str,
) -> Result<String, String> {
    // Builds with the same order of weights share the model, and all share some tables.
    let mut shared = BTreeMap::<Constants<'_>, (String, Vec<usize>)>::new();
    let mut code = String::new();
    for (number, linked) in (1..).zip(builds) {
        let split = Split::of(linked, prefix)?;
        let mut names = Names::new(linked, &split, prefix);
        let mut own = Vec::new();
        for &index in split.members.iter().flatten() {
            let section = &linked.sections[index];
            if section.is_writable() {
                return Err(format!("it keeps state in {}", String::from_utf8_lossy(section.name)));
            }
            if section.is_code() || !section.relocations.is_empty() {
                own.push(index);
                continue;
            }
            let label = format!("{prefix}_constants_{}", shared.len());
            let key = (section.alignment(), section.bytes);
            let (label, users) = shared.entry(key).or_insert((label, Vec::new()));
            names.share(index, label.clone());
            if !users.contains(&number) {
                users.push(number);
            }
        }
        line(&mut code, format_args!("\n#if {macro_name} == {number}"));
        own.iter().try_for_each(|&index| section::write(&mut code, linked, index, &names))?;
        line(&mut code, format_args!("#endif"));
    }
    for ((alignment, bytes), (label, users)) in shared {
        let users = Vec::from_iter(users.iter().map(|number| format!("{macro_name} == {number}")));
        line(&mut code, format_args!("\n#if {}", users.join(" || ")));
        section::write_constants(&mut code, &label, alignment, bytes);
        line(&mut code, format_args!("#endif"));
    }
    Ok(code)
}
