//! Fills in the files of `templates/`.
//!
//! `@key@` stands for a value. The lines between `@if FLAG` and `@end` stay only if that flag is
//! set; `@if A B` asks for either.

#[derive(Clone, Default)]
pub(super) struct Values {
    values: Vec<(String, String)>,
    flags: Vec<&'static str>,
}

impl Values {
    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.values.push((key.to_owned(), value.to_string()));
    }

    pub fn flag(&mut self, flag: &'static str, is_set: bool) {
        self.flags.extend(is_set.then_some(flag));
    }

    pub fn fill(&self, template: &str) -> String {
        let mut text = String::new();
        let mut conditions = Vec::new();
        for line in template.lines() {
            if let Some(flags) = line.strip_prefix("@if ") {
                conditions.push(flags.split(' ').any(|flag| self.flags.contains(&flag)));
            } else if line == "@end" {
                conditions.pop();
            } else if !conditions.contains(&false) {
                // Values are never scanned, so an `@` in a label stays text.
                for (at, part) in line.split('@').enumerate() {
                    text += if at % 2 == 0 { part } else { self.value(part) };
                }
                text.push('\n');
            }
        }
        text
    }

    fn value(&self, key: &str) -> &str {
        let found = self.values.iter().find(|(known, _)| known == key);
        &found.unwrap_or_else(|| panic!("a template asks for @{key}@, which is not set")).1
    }
}
