//! Numbers as programs and spreadsheets in any country write them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Which of point and comma is the decimal mark. The other one may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The decimal mark that a cell proves. `1,234` and `12` prove none.
    pub fn proved_by(cell: &str) -> Option<Self> {
        if !cell.contains(['.', ',']) {
            return None;
        }
        match [Self::Point, Self::Comma].map(|mark| mark.parse(cell).is_some()) {
            [true, false] => Some(Self::Point),
            [false, true] => Some(Self::Comma),
            _ => None,
        }
    }

    /// The cell's value, which may be infinite or NaN.
    #[inline]
    pub fn parse(self, cell: &str) -> Option<f32> {
        let plain = (self == Self::Point).then(|| cell.parse().ok()).flatten();
        plain.or_else(|| self.parse_formatted(cell))
    }

    /// The cell's finite value, with all the digits that a clock needs.
    pub fn parse_wide(self, cell: &str) -> Option<f64> {
        let plain = (self == Self::Point).then(|| cell.parse().ok()).flatten();
        plain.or_else(|| self.to_plain(cell)?.parse().ok()).filter(|value: &f64| value.is_finite())
    }

    /// The number at the start and what follows it, if it has at most seven digits. Both
    /// they and the power of ten are then exact in an `f32`, so one division rounds correctly.
    #[inline(always)]
    pub fn parse_start(self, bytes: &[u8]) -> Option<(f32, &[u8])> {
        const POWERS: [f32; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
        let mark = if self == Self::Point { b'.' } else { b',' };
        let (sign, mut rest) = if let [b'-', rest @ ..] = bytes { (-1, rest) } else { (1, bytes) };
        let mut digits = 0i32;
        let mut take_digits = |rest: &mut &[u8]| {
            let before = rest.len();
            while let [digit @ b'0'..=b'9', after @ ..] = *rest {
                digits = digits.wrapping_mul(10).wrapping_add(i32::from(digit & 15));
                *rest = after;
            }
            before - rest.len()
        };
        let whole = take_digits(&mut rest);
        if rest.first() != Some(&mark) {
            return (1..8).contains(&whole).then(|| (digits.wrapping_mul(sign) as f32, rest));
        }
        rest = &rest[1..];
        let decimals = take_digits(&mut rest);
        (whole > 0 && decimals > 0 && whole + decimals < 8)
            .then(|| (digits.wrapping_mul(sign) as f32 / POWERS[decimals], rest))
    }

    fn parse_formatted(self, cell: &str) -> Option<f32> {
        match cell {
            "true" | "True" | "TRUE" => Some(1.0),
            "false" | "False" | "FALSE" => Some(0.0),
            _ => hexadecimal(cell).or_else(|| self.to_plain(cell)?.parse().ok()),
        }
    }

    /// The cell with ASCII digits, a leading minus, a decimal point and no grouping.
    pub fn to_plain(self, cell: &str) -> Option<String> {
        let cell: Cow<str> = if cell.is_ascii() {
            cell.into()
        } else if cell.contains(|c: char| c.is_numeric() && !matches!(c, '0'..='9' | '０'..='９'))
        {
            // Normalizing would turn 10² into 102.
            return None;
        } else {
            cell.nfkc().map(|c| if c == '\u{2212}' { '-' } else { c }).collect::<String>().into()
        };
        let cell = cell.trim();
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let (sign, digits) = match bracketed.or(cell.strip_prefix('-')).or(cell.strip_suffix('-')) {
            Some(digits) => ("-", digits),
            None => ("", cell.strip_prefix('+').unwrap_or(cell)),
        };
        let (mark, grouper) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = digits.split_at(digits.find(mark).unwrap_or(digits.len()));
        if fraction == "," {
            return None;
        }
        let mut groups = whole.split([grouper, ' ', '\'', '\u{2019}']);
        let mut plain = format!("{sign}{}", groups.next()?);
        let lead = &plain[sign.len()..];
        let may_group = (1..=3).contains(&lead.len()) && !lead.starts_with('0');
        for group in groups {
            if !may_group || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
            plain.push_str(group);
        }
        if let Some(fraction) = fraction.get(1..) {
            plain.push('.');
            plain.push_str(fraction);
        }
        Some(plain)
    }
}

/// Whether the cell is a finite number under either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|mark| mark.parse(cell).is_some_and(f32::is_finite))
}

/// Whether the cell is what programs write in place of a number that they lack.
pub(crate) fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 13] = [
        "",
        "?",
        "na",
        "n/a",
        "nan",
        "-nan",
        "null",
        "inf",
        "-inf",
        "infinity",
        "-infinity",
        "#n/a",
        "ovf",
    ];
    MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
        || cell.starts_with('#') && cell.ends_with(['!', '?'])
}

/// Whether the cell is a number with a unit or a currency, such as `12 kg`, `5%` or `$3`.
pub(crate) fn is_quantity(cell: &str) -> bool {
    let bare = cell.trim_start_matches(['$', '€', '£', '¥']);
    let bare = bare.trim_end_matches(|c: char| c.is_alphabetic() || "%°€/ ".contains(c));
    bare.len() < cell.len() && is_number(bare)
}

/// The value of a cell such as `0x03E8`, which has no sign.
pub(crate) fn hexadecimal(cell: &str) -> Option<f32> {
    let digits = cell.strip_prefix("0x").or(cell.strip_prefix("0X"))?;
    u32::from_str_radix(digits, 16).ok().map(|value| value as f32)
}

/// The cell's finite value, under whichever decimal mark gives it one.
pub(crate) fn any_number(cell: &str) -> Option<f64> {
    let wide = Decimal::Point.parse_wide(cell).or_else(|| Decimal::Comma.parse_wide(cell));
    wide.or_else(|| Decimal::Point.parse(cell).filter(|value| value.is_finite()).map(f64::from))
}

/// Whether the cell is a number with something stuck to it, such as `(1.5` or `x=2`.
pub(crate) fn hides_number(cell: &str) -> bool {
    let last = cell.rsplit([':', '=', '(', '[', '{', '>']).next().unwrap_or(cell);
    let bare = last.trim_end_matches([')', ']', '}', ';']).trim();
    bare.len() < cell.len() && is_number(bare)
}
