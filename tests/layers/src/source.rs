//! A crate's files, and which imports which.

use std::path::Path;
use std::{fmt, fs};

use proc_macro2::TokenStream;

use crate::imports::{Contents, Mention};

pub struct File {
    /// The path below the crate's source folder.
    pub name: String,
    /// Empty for lib.rs and main.rs.
    pub module: Vec<String>,
    pub tokens: TokenStream,
    pub contents: Contents,
}

pub struct Import<'a> {
    pub from: &'a File,
    pub to: &'a File,
    mention: &'a Mention,
}

impl fmt::Display for Import<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}: `{}`", self.from.name, self.mention.line, self.mention.path.join("::"))
    }
}

pub struct Source {
    pub files: Vec<File>,
}

impl Source {
    /// Reads every file below `folder`, but for those that only tests compile.
    pub fn read(folder: &Path) -> Result<Self, String> {
        let mut files = Vec::new();
        read_folder(folder, "", &mut files)?;
        let for_tests: Vec<_> =
            files.iter().flat_map(|file| file.contents.test_modules.clone()).collect();
        files.retain(|file| !for_tests.iter().any(|module| file.module.starts_with(module)));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { files })
    }

    /// Every path by which one file names another. The crate's root may name anything.
    pub fn imports(&self) -> Vec<Import<'_>> {
        let mut imports = Vec::new();
        for from in self.files.iter().filter(|file| !file.module.is_empty()) {
            for mention in &from.contents.mentions {
                let to = self.resolve(from, mention).and_then(|path| self.file_of(&path));
                if let Some(to) = to.filter(|to| to.module != from.module) {
                    imports.push(Import { from, to, mention });
                }
            }
        }
        imports
    }

    /// The path from the crate's root, also if it starts with a module that a `use` brought in.
    fn resolve(&self, file: &File, mention: &Mention) -> Option<Vec<String>> {
        self.absolute(mention).or_else(|| {
            let (first, rest) = mention.path.split_first()?;
            let uses = file.contents.mentions.iter();
            let mut module = uses
                .filter(|used| used.binds.as_ref() == Some(first))
                .filter_map(|used| self.absolute(used))
                .find(|path| self.is_module(path))?;
            module.extend_from_slice(rest);
            Some(module)
        })
    }

    /// The path from the crate's root, if it starts with a keyword or with a child module.
    fn absolute(&self, mention: &Mention) -> Option<Vec<String>> {
        let mut path = mention.scope.clone();
        for (at, segment) in mention.path.iter().enumerate() {
            match segment.as_str() {
                "crate" => path.clear(),
                "self" => {}
                "super" => drop(path.pop()),
                _ => {
                    path.push(segment.clone());
                    if at == 0 && !self.is_module(&path) {
                        return None;
                    }
                }
            }
        }
        Some(path)
    }

    fn is_module(&self, path: &[String]) -> bool {
        self.files.iter().any(|file| file.module.starts_with(path))
    }

    fn file_of(&self, path: &[String]) -> Option<&File> {
        let holders = self.files.iter().filter(|file| path.starts_with(&file.module));
        holders.max_by_key(|file| file.module.len())
    }
}

fn read_folder(root: &Path, prefix: &str, files: &mut Vec<File>) -> Result<(), String> {
    let folder = root.join(prefix);
    let unreadable = |error| format!("{}: {error}", folder.display());
    for entry in fs::read_dir(&folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            read_folder(root, &format!("{name}/"), files)?;
        } else if name.ends_with(".rs") && entry.file_name() != "tests.rs" {
            files.push(read_file(root, &name).map_err(|error| format!("{name}: {error}"))?);
        }
    }
    Ok(())
}

fn read_file(root: &Path, name: &str) -> Result<File, Box<dyn std::error::Error>> {
    let module: Vec<String> = match name.trim_end_matches(".rs").trim_end_matches("/mod") {
        "lib" | "main" => Vec::new(),
        path => path.split('/').map(str::to_owned).collect(),
    };
    let tokens: TokenStream = fs::read_to_string(root.join(name))?.parse()?;
    let contents = Contents::of(&syn::parse2(tokens.clone())?, &module);
    Ok(File { name: name.to_owned(), module, tokens, contents })
}
