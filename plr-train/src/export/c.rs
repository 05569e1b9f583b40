//! The layout of a C library.

use super::archive::member_name;
use super::files::{Files, Kind};
use super::library::Library;
use super::template::Values;

pub(super) fn files(library: Library, name: &str, values: &Values) -> Files {
    let mut files = Files::default();
    files.add(format!("{name}.h"), Kind::Text, library.header);
    files.add(format!("lib{name}.a"), Kind::Archive(member_name(name, 0)), library.archive);
    files.add(
        "CMakeLists.txt",
        Kind::Text,
        values.fill(include_str!("templates/CMakeLists.txt.in")),
    );
    files.add(
        "zephyr/module.yml",
        Kind::Text,
        values.fill(include_str!("templates/module.yml.in")),
    );
    files.add("example.c", Kind::Starter, values.fill(include_str!("templates/example.c.in")));
    files
}
