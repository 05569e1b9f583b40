//! The paths that one file mentions.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, UseTree};

/// A path as it is written.
pub struct Mention {
    /// The module in which it stands, which may be an inline one.
    pub scope: Vec<String>,
    pub path: Vec<String>,
    /// The name that a `use` gives it.
    pub binds: Option<String>,
    pub line: usize,
}

#[derive(Default)]
pub struct Contents {
    pub mentions: Vec<Mention>,
    /// The modules that are declared under `#[cfg(test)]`.
    pub test_modules: Vec<Vec<String>>,
    /// The lines of modules that have a `#[path]`.
    pub moved_modules: Vec<usize>,
}

impl Contents {
    pub fn of(file: &syn::File, module: &[String]) -> Self {
        let mut finder =
            Finder { found: Self::default(), scope: module.to_vec(), in_exported_macro: false };
        finder.visit_file(file);
        finder.found
    }
}

struct Finder {
    found: Contents,
    scope: Vec<String>,
    in_exported_macro: bool,
}

impl Finder {
    fn mention(&mut self, path: &[&Ident], binds: Option<&Ident>) {
        let Some(last) = path.last() else { return };
        self.found.mentions.push(Mention {
            scope: self.scope.clone(),
            path: path.iter().map(ToString::to_string).collect(),
            binds: binds.map(ToString::to_string),
            line: last.span().start().line,
        });
    }

    fn use_tree(&mut self, prefix: &[&Ident], tree: &UseTree) {
        match tree {
            UseTree::Path(step) => self.use_tree(&[prefix, &[&step.ident]].concat(), &step.tree),
            UseTree::Name(name) if name.ident == "self" => {
                self.mention(prefix, prefix.last().copied());
            }
            UseTree::Name(name) => {
                self.mention(&[prefix, &[&name.ident]].concat(), Some(&name.ident));
            }
            UseTree::Rename(name) => {
                self.mention(&[prefix, &[&name.ident]].concat(), Some(&name.rename));
            }
            UseTree::Glob(_) => self.mention(prefix, None),
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.use_tree(prefix, tree));
            }
        }
    }

    /// Finds the paths among tokens that have no known grammar. Within the braces of a `use`,
    /// `prefix` is what stands before them.
    fn tokens(&mut self, prefix: &[&Ident], tokens: TokenStream) {
        use TokenTree::{Group, Ident, Punct};

        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        let mut after_dollar = false;
        while let [token, tail @ ..] = rest {
            rest = tail;
            match token {
                Group(group) => self.tokens(&[], group.stream()),
                Ident(first) => {
                    let mut path = [prefix, &[first]].concat();
                    while let Some([Ident(next), tail @ ..]) = after_colons(rest) {
                        path.push(next);
                        rest = tail;
                    }
                    // An exported macro expands in other crates, which can only enter by the root.
                    let counts = !after_dollar || first == "crate" && !self.in_exported_macro;
                    match after_colons(rest) {
                        _ if !counts => {}
                        Some([Group(group), tail @ ..])
                            if group.delimiter() == Delimiter::Brace =>
                        {
                            self.tokens(&path, group.stream());
                            rest = tail;
                        }
                        Some(_) => self.mention(&path, None),
                        None if path.len() > 1 => self.mention(&path, None),
                        None => {}
                    }
                }
                _ => {}
            }
            after_dollar = matches!(token, Punct(mark) if mark.as_char() == '$');
        }
    }
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let is_colon =
        |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':');
    let (colons, rest) = tokens.split_at_checked(2)?;
    colons.iter().all(is_colon).then_some(rest)
}

impl Visit<'_> for Finder {
    fn visit_item(&mut self, item: &Item) {
        let attributes = match item {
            Item::Const(item) => &item.attrs[..],
            Item::Enum(item) => &item.attrs,
            Item::Fn(item) => &item.attrs,
            Item::Impl(item) => &item.attrs,
            Item::Macro(item) => &item.attrs,
            Item::Static(item) => &item.attrs,
            Item::Struct(item) => &item.attrs,
            Item::Use(item) => &item.attrs,
            _ => &[],
        };
        if !is_for_tests(attributes) {
            self.in_exported_macro = has(attributes, "macro_export");
            visit::visit_item(self, item);
            self.in_exported_macro = false;
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(function) if is_for_tests(&function.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.scope.push(module.ident.to_string());
        if is_for_tests(&module.attrs) {
            self.found.test_modules.push(self.scope.clone());
        } else if has(&module.attrs, "path") {
            self.found.moved_modules.push(module.ident.span().start().line);
        } else {
            visit::visit_item_mod(self, module);
        }
        self.scope.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if item.leading_colon.is_none() {
            self.use_tree(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() && path.segments.len() > 1 {
            let segments: Vec<_> = path.segments.iter().map(|segment| &segment.ident).collect();
            self.mention(&segments, None);
        }
        visit::visit_path(self, path);
    }

    /// `pub(in path)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.tokens(&[], call.tokens.clone());
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.tokens(&[], list.tokens.clone());
    }
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident("cfg")).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        condition == "test" || condition.starts_with("all(test,")
    })
}
