//! Reads the few postcard types that the format uses. postcard itself is not `const`.

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub const fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// All that is left.
    pub const fn rest(&mut self) -> &'a [u8] {
        let rest = self.rest;
        self.rest = &[];
        rest
    }

    pub const fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(count) else {
            return None;
        };
        self.rest = rest;
        Some(taken)
    }

    pub const fn word(&mut self) -> Option<[u8; 4]> {
        match self.take(4) {
            Some(&[a, b, c, d]) => Some([a, b, c, d]),
            _ => None,
        }
    }

    pub const fn number(&mut self) -> Option<u32> {
        let mut value = 0;
        let mut shift = 0;
        while let Some(&[byte]) = self.take(1) {
            if shift >= 28 && byte > 15 {
                break;
            }
            value |= ((byte & 0x7F) as u32).wrapping_shl(shift);
            if byte < 0x80 {
                return Some(value);
            }
            shift += 7;
        }
        None
    }

    pub const fn bytes(&mut self) -> Option<&'a [u8]> {
        match self.number() {
            Some(count) => self.take(count as usize),
            None => None,
        }
    }
}
