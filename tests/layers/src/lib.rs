//! Checks that the imports of plr-infer and plr-train go one way.
//!
//! Each file is a node, and a path leads to the file of its longest prefix that names one. Code
//! that only tests compile may import anything.

mod circles;
mod conditions;
mod imports;
pub mod layout;
mod source;

use std::path::Path;

use crate::layout::Layout;
use crate::source::{Import, Source};

/// What breaks `layout` in the crate whose source lies in `folder`, one fault an entry.
pub fn faults(folder: &Path, layout: &Layout) -> Result<Vec<String>, String> {
    let source = Source::read(folder)?;
    let mut faults = Vec::new();
    for file in &source.files {
        let name = &file.name;
        let top = file.module.first().map(String::as_str);
        if top.is_some_and(|top| !layout.has_layer(top)) {
            faults.push(format!("{name}: lies in no layer"));
        }
        for line in &file.contents.moved_modules {
            faults.push(format!("{name}:{line}: `#[path]` hides which layer a module lies in"));
        }
        if let Some(home) = layout.target_conditions.filter(|&home| top != Some(home)) {
            for line in conditions::on_the_target(file.tokens.clone()) {
                faults.push(format!("{name}:{line}: a cfg on the target belongs in {home}/"));
            }
        }
    }

    let mut allowed: Vec<Import<'_>> = Vec::new();
    for import in source.imports() {
        if import.to.module.is_empty() {
            faults.push(format!("{import} goes through the crate's root"));
        } else if let Some(reason) = layout.forbids(&import.from.module, &import.to.module) {
            faults.push(format!("{import} {reason}"));
        } else {
            allowed.push(import);
        }
    }
    faults.extend(circles::among(&allowed));
    faults.dedup();
    Ok(faults)
}
