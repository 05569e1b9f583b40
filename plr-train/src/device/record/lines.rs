//! Makes readings of the lines that a board prints, whatever its sketch.

/// A longer line is noise, as a wrong baud rate gives.
const LONGEST_LINE: usize = 4096;

/// What one line holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// Numbers as printed, with a name each or with none.
    Values {
        /// Empty, or one for each number.
        names: Vec<String>,
        /// The numbers.
        numbers: Vec<f64>,
    },
    /// Words with no number among them, which may name the columns.
    Words(Vec<String>),
    /// A banner, a comment, or a line that was damaged.
    Other {
        /// Whether it looks like the remains of a reading.
        is_torn: bool,
    },
}

/// Cuts bytes into lines, however they arrive.
#[derive(Default)]
pub struct Lines {
    begun: Vec<u8>,
}

impl Lines {
    /// The lines that these bytes complete, without the empty ones.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Line> {
        let mut lines = Vec::new();
        for &byte in bytes {
            if byte == b'\n' || byte == b'\r' || self.begun.len() == LONGEST_LINE {
                let text = String::from_utf8_lossy(&self.begun);
                let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
                if self.begun.len() == LONGEST_LINE {
                    lines.push(Line::Other { is_torn: true });
                } else if !text.is_empty() {
                    lines.push(parse(text));
                }
                self.begun.clear();
            } else {
                self.begun.push(byte);
            }
        }
        lines
    }

    /// Whether a line has begun and not ended.
    pub fn is_in_line(&self) -> bool {
        self.begun.iter().any(u8::is_ascii_graphic)
    }
}

/// Takes `1,2`, `1 2`, `(1, 2)`, `x:1,y:2`, `{"x": 1, "y": 2}` and `Accel X = 1 g, Y = 2 g`.
fn parse(text: &str) -> Line {
    if text.starts_with('#') || text.starts_with("//") {
        return Line::Other { is_torn: false };
    }
    let is_mark = |c: char| c.is_whitespace() || ",;|:=()[]{}\"'>".contains(c);
    let tokens: Vec<&str> = text.split(is_mark).filter(|token| !token.is_empty()).collect();
    let mut numbers = Vec::new();
    // For each number, the word before it, if no other number lies between them.
    let mut leaders = Vec::new();
    let mut leader = None;
    for &token in &tokens {
        if let Some(number) = token.parse().ok().filter(|&it: &f64| (it as f32).is_finite()) {
            numbers.push(number);
            leaders.push(leader.take());
        } else if is_word(token) {
            leader = Some(token);
        } else {
            return Line::Other { is_torn: text.contains(|c: char| c.is_ascii_digit()) };
        }
    }
    if numbers.is_empty() {
        return Line::Words(tokens.into_iter().map(String::from).collect());
    }
    let is_named = leaders.iter().any(Option::is_some);
    // A title tells `Rotation X: 1` from `Acceleration X: 1` on the line before.
    let words = tokens.iter().take_while(|token| is_word(token)).count();
    let title: String =
        tokens[..words.saturating_sub(1)].iter().map(|it| format!("{it}_")).collect();
    let names = if is_named { names(&leaders) } else { Vec::new() };
    Line::Values { names: names.iter().map(|name| format!("{title}{name}")).collect(), numbers }
}

/// Whether it is a name or a unit, and neither a damaged number nor noise.
fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || "_%°".contains(c))
        && !token.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER)
        && !["nan", "inf", "infinity", "ovf"].contains(&token.to_lowercase().as_str())
}

/// A word that leads several numbers gives them `accel1`, `accel2` and so on.
fn names(leaders: &[Option<&str>]) -> Vec<String> {
    let named = |run: &[Option<&str>]| match (run[0].unwrap_or("channel"), run.len()) {
        (word, 1) => vec![word.to_owned()],
        (word, count) => (1..=count).map(|number| format!("{word}{number}")).collect(),
    };
    leaders.chunk_by(|_, next| next.is_none()).flat_map(named).collect()
}
