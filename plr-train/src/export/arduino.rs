//! The layout of a precompiled library, by revision 2.2 of Arduino's library specification.

use super::files::Files;
use super::library::Library;
use super::template::Values;
use crate::base::cores::Core;

pub(super) fn files(library: Library, core: Core, name: &str, values: &Values) -> Files {
    let mut files = Files::default();
    files.add_text(
        "library.properties",
        values.fill(include_str!("templates/library.properties.in")),
    );
    files.add_text(format!("src/{name}.h"), library.header);
    // Arduino falls back on `src/{build.mcu}` for every float ABI, and the header checks that.
    for mcu in core.spec().arduino_mcus {
        files.add(format!("src/{mcu}/lib{name}.a"), library.archive.clone());
    }
    files.replace_archives(format!("lib{name}.a"));
    let sketch = values.fill(include_str!("templates/sketch.ino.in"));
    files.add_text("examples/Classify/Classify.ino", sketch);
    files
}
