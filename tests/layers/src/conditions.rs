//! Finds conditional compilation that depends on the processor.

use proc_macro2::{TokenStream, TokenTree};

/// The words of a condition that say nothing about the target.
const NEUTRAL: [&str; 10] = [
    "all",
    "any",
    "not",
    "feature",
    "test",
    "doc",
    "doctest",
    "docsrs",
    "debug_assertions",
    "miri",
];

/// The cargo features that name a processor's extension.
const EXTENSIONS: [&str; 2] = ["\"dsp\"", "\"mve\""];

/// The lines that hold such a `cfg`, `cfg!`, `cfg_attr` or `cfg_select!`.
pub fn on_the_target(tokens: TokenStream) -> Vec<usize> {
    let mut lines = Vec::new();
    let mut keyword = String::new();
    for token in tokens {
        match token {
            TokenTree::Ident(word) => keyword = word.to_string(),
            TokenTree::Punct(mark) if mark.as_char() == '!' => {}
            TokenTree::Group(group) => {
                let mut inside = group.stream().into_iter();
                let asks = match keyword.as_str() {
                    "cfg" => inside.any(names_the_target),
                    "cfg_attr" => {
                        inside.take_while(|token| token.to_string() != ",").any(names_the_target)
                    }
                    // Its arms' code would pass for conditions, so it counts whatever it asks.
                    "cfg_select" => true,
                    _ => false,
                };
                if asks {
                    lines.push(group.span().start().line);
                }
                lines.extend(on_the_target(group.stream()));
                keyword.clear();
            }
            _ => keyword.clear(),
        }
    }
    lines
}

fn names_the_target(token: TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => !NEUTRAL.iter().any(|neutral| word == neutral),
        TokenTree::Literal(value) => EXTENSIONS.contains(&value.to_string().as_str()),
        TokenTree::Group(group) => group.stream().into_iter().any(names_the_target),
        TokenTree::Punct(_) => false,
    }
}
