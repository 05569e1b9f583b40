//! The layout of a precompiled library, by revision 2.2 of Arduino's library specification.

use super::archive::member_name;
use super::files::{Files, Kind};
use super::library::Library;
use super::template::Values;
use crate::base::cores::Core;

pub(super) fn files(library: Library, core: Core, name: &str, values: &Values) -> Files {
    let mut files = Files::default();
    files.add(
        "library.properties",
        Kind::Text,
        values.fill(include_str!("templates/library.properties.in")),
    );
    files.add(format!("src/{name}.h"), Kind::Text, library.header);
    let archive = Kind::Archive(member_name(name, 0));
    // Arduino falls back on `src/{build.mcu}` for every float ABI, and the header checks that.
    for mcu in core.spec().arduino_mcus {
        files.add(format!("src/{mcu}/lib{name}.a"), archive.clone(), library.archive.clone());
    }
    files.supersede(format!("lib{name}.a"), archive);
    let sketch = values.fill(include_str!("templates/sketch.ino.in"));
    files.add("examples/Classify/Classify.ino", Kind::Starter, sketch);
    files
}
