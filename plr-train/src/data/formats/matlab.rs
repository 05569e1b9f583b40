//! MATLAB's level 5 files, which versions 5 to 7 write.

use flate2::bufread::ZlibDecoder;

use crate::base::data_error::{CUT_SHORT, Parsed};
use crate::data::formats::array::{Array, Element, Variable};
use crate::data::formats::stream::{expect_end, read_announced};
use crate::data::set::limits;

const HEADER_BYTES: usize = 128;
const MOST_EMPTY_ROWS: usize = 65_536;

// The types of data elements.
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;

// The classes of arrays.
const CELL: u32 = 1;
const STRUCT: u32 = 2;
const CHARACTERS: u32 = 4;
const SPARSE: u32 = 5;
const OPAQUE: u32 = 17;

const COMPLEX_FLAG: u32 = 0x800;
const LOGICAL_FLAG: u32 = 0x200;

const DAMAGED: &str = "the MATLAB file is damaged; copy or save it again";
const FILLS_TOO_FAR: &str = "its sparse matrices pass the limit of 1,600 times the size of \
    the file, or 4 GiB, once filled in; save only the samples and the labels";

pub(crate) fn read(bytes: &[u8]) -> Parsed<Vec<Variable>> {
    let (header, rest) = bytes.split_at_checked(HEADER_BYTES).ok_or(CUT_SHORT)?;
    let big_endian = header.ends_with(b"MI");
    if header[124..126].contains(&2) {
        return Err(
            "this is a MATLAB v7.3 file; load it and save it again with save('data.mat', '-v7')"
                .into(),
        );
    }
    let mut file = Elements { rest, big_endian };
    let mut variables = Vec::new();
    let mut room_to_unpack = limits::unpacked(bytes.len() as u64);
    // Sparse matrices grow further when their zeros are filled in.
    let mut room = limits::BYTES.min(8 * room_to_unpack);
    while !file.rest.is_empty() {
        let inflated;
        let body = match file.next()? {
            (MATRIX, body) => body,
            (COMPRESSED, packed) => {
                inflated = file.inflate(packed, &mut room_to_unpack)?;
                &inflated
            }
            _ => return Err(DAMAGED.into()),
        };
        for variable in file.within(body).variables(true)? {
            let size = variable.array.as_ref().map_or(0, |array| array.bytes.len());
            room = room.checked_sub(size as u64).ok_or(FILLS_TOO_FAR)?;
            variables.push(variable);
        }
    }
    Ok(variables)
}

/// A run of tagged data elements.
struct Elements<'a> {
    rest: &'a [u8],
    big_endian: bool,
}

/// What every matrix element starts with.
struct Heading {
    flags: u32,
    sizes: Vec<usize>,
    name: String,
}

impl<'a> Elements<'a> {
    fn within<'b>(&self, rest: &'b [u8]) -> Elements<'b> {
        Elements { rest, big_endian: self.big_endian }
    }

    fn word(&mut self) -> Parsed<u32> {
        let (&bytes, rest) = self.rest.split_first_chunk().ok_or(CUT_SHORT)?;
        self.rest = rest;
        Ok(if self.big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
    }

    /// The next element's type and data.
    fn next(&mut self) -> Parsed<(u32, &'a [u8])> {
        let tag = self.word()?;
        let (kind, length, padded) = match (tag >> 16) as usize {
            0 => {
                let length = self.word()? as usize;
                (tag, length, if tag == COMPRESSED { length } else { length.next_multiple_of(8) })
            }
            // Up to four bytes of data share eight with their tag.
            length @ 1..=4 => (tag & 0xffff, length, 4),
            _ => return Err(DAMAGED.into()),
        };
        let data = self.rest.get(..length).ok_or(CUT_SHORT)?;
        self.rest = self.rest.get(padded..).unwrap_or_default();
        Ok((kind, data))
    }

    /// The body of the one matrix element in `packed`.
    fn inflate(&self, packed: &[u8], room: &mut u64) -> Parsed<Vec<u8>> {
        let mut stream = ZlibDecoder::new(packed);
        let most_bytes = packed.len() as u64 * limits::DEFLATE_RATIO;
        let tag = read_announced(&mut stream, 8, most_bytes)?;
        let mut tag = self.within(&tag);
        if tag.word()? != MATRIX {
            return Err(DAMAGED.into());
        }
        let length = tag.word()?;
        *room = room.checked_sub(length.into()).ok_or(limits::UNPACKS_TOO_FAR)?;
        let body = read_announced(&mut stream, length as usize, most_bytes)?;
        expect_end(&mut stream)?;
        Ok(body)
    }

    /// The next element as a vector. MATLAB stores numbers in the smallest type that holds them.
    fn numbers(&mut self) -> Parsed<Array> {
        let (kind, data) = self.next()?;
        let element = match kind {
            1 => Element::Signed(1),
            2 | 16 => Element::Unsigned(1),
            3 => Element::Signed(2),
            4 | 17 => Element::Unsigned(2),
            5 => Element::Signed(4),
            6 | 18 => Element::Unsigned(4),
            7 => Element::Float(4),
            9 => Element::Float(8),
            12 => Element::Signed(8),
            13 => Element::Unsigned(8),
            _ => return Err(DAMAGED.into()),
        };
        let mut bytes = limits::reserved(data.len())?;
        bytes.extend_from_slice(data);
        Ok(self.array(vec![data.len() / element.bytes()], element, bytes))
    }

    fn array(&self, sizes: Vec<usize>, element: Element, bytes: Vec<u8>) -> Array {
        Array { sizes, element, big_endian: self.big_endian, column_major: true, bytes }
    }

    fn counts(&mut self) -> Parsed<Vec<usize>> {
        let numbers = self.numbers()?;
        let count =
            |index| usize::try_from(numbers.number(index) as i64).map_err(|_| DAMAGED.into());
        (0..numbers.len()).map(count).collect()
    }

    fn heading(&mut self) -> Parsed<Heading> {
        let (_, flags) = self.next()?;
        let flags = self.within(flags).word()?;
        let sizes = if flags & 0xff == OPAQUE { Vec::new() } else { self.counts()? };
        let name = String::from_utf8_lossy(self.next()?.1).into_owned();
        Ok(Heading { flags, sizes, name })
    }

    /// The variable in a matrix element, or the fields of a single struct at the top level.
    fn variables(mut self, is_top: bool) -> Parsed<Vec<Variable>> {
        if self.rest.is_empty() {
            return Ok(Vec::new());
        }
        let Heading { flags, sizes, name } = self.heading()?;
        let array = match flags & 0xff {
            _ if flags & COMPLEX_FLAG != 0 => {
                Err("it holds complex numbers; save abs() or real() of it".into())
            }
            STRUCT if is_top && sizes == [1, 1] => return self.fields(&name),
            CELL => self.cell_of_strings(&sizes),
            CHARACTERS => self.strings(&sizes).and_then(|strings| self.text_array(&strings)),
            SPARSE => self.sparse(&sizes, flags & LOGICAL_FLAG != 0),
            6..=15 => self.dense(sizes),
            _ => Err("it is a struct, a table or an object; save plain matrices".into()),
        };
        Ok(vec![Variable { name, array }])
    }

    fn fields(mut self, owner: &str) -> Parsed<Vec<Variable>> {
        let &[length @ 1..=256] = &self.counts()?[..] else {
            return Err(DAMAGED.into());
        };
        let owner: String = owner.chars().take(64).collect();
        let mut fields = Vec::new();
        for name in self.next()?.1.chunks(length) {
            let name = format!("{owner}.{}", String::from_utf8_lossy(name).trim_end_matches('\0'));
            let (_, body) = self.next()?;
            let field = self.within(body).variables(false)?.pop();
            fields.extend(field.map(|field| Variable { name, ..field }));
        }
        Ok(fields)
    }

    fn dense(&mut self, sizes: Vec<usize>) -> Parsed<Array> {
        let numbers = self.numbers()?;
        if limits::bytes_of(sizes.iter().copied().chain([numbers.element.bytes()]))?
            != numbers.bytes.len()
        {
            return Err(DAMAGED.into());
        }
        Ok(Array { sizes, ..numbers })
    }

    fn sparse(&mut self, sizes: &[usize], is_logical: bool) -> Parsed<Array> {
        let row_of = self.counts()?;
        let starts = self.counts()?;
        let values = self.numbers()?;
        let &[rows, columns] = sizes else {
            return Err(DAMAGED.into());
        };
        if starts.len() != columns.saturating_add(1)
            || !starts.is_sorted()
            || starts[columns] > row_of.len()
        {
            return Err(DAMAGED.into());
        }
        // Nothing in the file backs the number of rows, and each may become a sample.
        if rows.saturating_sub(starts[columns]) > MOST_EMPTY_ROWS {
            return Err(format!(
                "it has {rows} rows, and the limit is {MOST_EMPTY_ROWS} more than it has values; \
                 leave out the empty ones"
            ));
        }
        limits::check_density(rows, columns, starts[columns])?;
        let mut dense: Vec<[u8; 4]> = limits::zeroed(rows, columns)?;
        for (column, span) in starts.windows(2).enumerate() {
            for (entry, &row) in (span[0]..).zip(&row_of[span[0]..span[1]]) {
                if row >= rows || !is_logical && entry >= values.len() {
                    return Err(DAMAGED.into());
                }
                // MATLAB tags the bytes of a logical matrix as doubles.
                let value = if is_logical { 1.0 } else { values.number(entry) as f32 };
                dense[column * rows + row] = value.to_le_bytes();
            }
        }
        let array = self.array(sizes.to_vec(), Element::Float(4), dense.into_flattened());
        Ok(Array { big_endian: false, ..array })
    }

    /// The rows of a character matrix.
    fn strings(&mut self, sizes: &[usize]) -> Parsed<Vec<String>> {
        let units = self.numbers()?;
        let letters: Vec<char> = match units.element.bytes() {
            1 => String::from_utf8_lossy(&units.bytes).chars().collect(),
            _ => (0..units.len())
                .map(|at| char::from_u32(units.number(at) as u32).unwrap_or('\u{fffd}'))
                .collect(),
        };
        let rows = sizes.first().map_or(0, |&rows| rows.min(letters.len()));
        Ok((0..rows).map(|row| letters[row..].iter().step_by(rows).collect()).collect())
    }

    fn cell_of_strings(&mut self, sizes: &[usize]) -> Parsed<Array> {
        let mut strings = Vec::new();
        for _ in 0..limits::bytes_of(sizes.iter().copied())? {
            let (_, body) = self.next()?;
            let mut cell = self.within(body);
            let heading = cell.heading()?;
            if heading.flags & 0xff != CHARACTERS {
                return Err(
                    "it is a cell array of more than text; save a plain matrix, as from cell2mat"
                        .into(),
                );
            }
            strings.push(cell.strings(&heading.sizes)?.concat());
        }
        self.text_array(&strings)
    }

    fn text_array(&self, strings: &[String]) -> Parsed<Array> {
        let longest = strings.iter().map(String::len).fold(1, usize::max);
        if longest > 4 * limits::LABEL_BYTES {
            return Err("it is text that is too long for a label".into());
        }
        let mut bytes = limits::zeroed(strings.len(), longest)?;
        for (padded, string) in bytes.chunks_exact_mut(longest).zip(strings) {
            padded[..string.len()].copy_from_slice(string.as_bytes());
        }
        Ok(self.array(vec![strings.len()], Element::Utf8(longest), bytes))
    }
}
