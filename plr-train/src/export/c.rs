//! The layout of a C library.

use super::files::Files;
use super::library::Library;
use super::template::Values;

pub(super) fn files(library: Library, name: &str, values: &Values) -> Files {
    let mut files = Files::default();
    files.add_text(format!("{name}.h"), library.header);
    files.add(format!("lib{name}.a"), library.archive);
    files.add_text("CMakeLists.txt", values.fill(include_str!("templates/CMakeLists.txt.in")));
    files.add_text("zephyr/module.yml", values.fill(include_str!("templates/module.yml.in")));
    files.add_text("example.c", values.fill(include_str!("templates/example.c.in")));
    files
}
