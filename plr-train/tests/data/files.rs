//! Writers for the binary formats, made from their specifications. They also seed the fuzzers.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn idx(sizes: &[u32], bytes: &[u8]) -> Vec<u8> {
    let mut file = vec![0, 0, 8, sizes.len() as u8];
    file.extend(sizes.iter().flat_map(|size| size.to_be_bytes()));
    file.extend(bytes);
    file
}

/// Numbers in a type as NumPy names it, such as `>f8` or `|u1`.
fn encode(kind: &str, values: &[f64]) -> Vec<u8> {
    let size: usize = kind[2..].parse().unwrap();
    let item = |&value: &f64| {
        let bits = match &kind[1..] {
            "f8" => value.to_bits(),
            "f4" => (value as f32).to_bits().into(),
            _ => value as i64 as u64,
        };
        let mut bytes = bits.to_le_bytes()[..size].to_vec();
        if kind.starts_with('>') {
            bytes.reverse();
        }
        bytes
    };
    values.iter().flat_map(item).collect()
}

pub fn npy_raw(kind: &str, fortran: bool, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), bytes].concat()
}

pub fn npy(kind: &str, fortran: bool, shape: &str, values: &[f64]) -> Vec<u8> {
    npy_raw(kind, fortran, shape, &encode(kind, values))
}

pub fn npz(arrays: &[(&str, Vec<u8>)], compressed: bool) -> Vec<u8> {
    use zip::CompressionMethod::{Deflated, Stored};
    let options =
        SimpleFileOptions::default().compression_method(if compressed { Deflated } else { Stored });
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in arrays {
        archive.start_file(format!("{name}.npy"), options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Writes MATLAB level 5 files in one byte order, `<` or `>`.
#[derive(Clone, Copy)]
pub struct Matlab(pub char);

impl Matlab {
    fn encode(self, kind: &str, values: &[f64]) -> Vec<u8> {
        encode(&format!("{}{kind}", self.0), values)
    }

    fn element(self, code: u32, data: &[u8]) -> Vec<u8> {
        let mut bytes = match data.len() as u32 {
            length @ 1..=4 => self.encode("u4", &[(length << 16 | code).into()]),
            length => self.encode("u4", &[code.into(), length.into()]),
        };
        bytes.extend(data);
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes
    }

    fn numbers(self, kind: &str, values: &[f64]) -> Vec<u8> {
        let kinds = ["", "i1", "u1", "i2", "u2", "i4", "u4", "f4", "", "f8", "", "", "i8", "u8"];
        let code = kinds.iter().position(|known| *known == kind).unwrap();
        self.element(code as u32, &self.encode(kind, values))
    }

    fn matrix(self, class: u8, name: &str, sizes: &[f64], parts: &[Vec<u8>]) -> Vec<u8> {
        let flags = self.numbers("u4", &[class.into(), 0.0]);
        let heading = [flags, self.numbers("i4", sizes), self.element(1, name.as_bytes())];
        self.element(14, &[&heading, parts].concat().concat())
    }

    /// A matrix of doubles, stored as `kind`, column by column.
    pub fn dense(self, name: &str, kind: &str, sizes: &[f64], values: &[f64]) -> Vec<u8> {
        self.matrix(6, name, sizes, &[self.numbers(kind, values)])
    }

    pub fn sparse(self, name: &str, sizes: &[f64], [rows, starts, values]: [&[f64]; 3]) -> Vec<u8> {
        let parts =
            [self.numbers("i4", rows), self.numbers("i4", starts), self.numbers("f8", values)];
        self.matrix(5, name, sizes, &parts)
    }

    pub fn strings(self, name: &str, strings: &[&str]) -> Vec<u8> {
        let cell = |text: &&str| {
            let units: Vec<f64> = text.encode_utf16().map(f64::from).collect();
            self.matrix(4, "", &[1.0, units.len() as f64], &[self.numbers("u2", &units)])
        };
        let cells: Vec<_> = strings.iter().map(cell).collect();
        self.matrix(1, name, &[strings.len() as f64, 1.0], &cells)
    }

    /// A struct whose fields have names of one letter.
    pub fn record(self, name: &str, letters: &str, fields: &[Vec<u8>]) -> Vec<u8> {
        let names: Vec<u8> = letters.bytes().flat_map(|letter| [letter, 0]).collect();
        let heading = [self.numbers("i4", &[2.0]), self.element(1, &names)];
        self.matrix(2, name, &[1.0, 1.0], &[&heading, fields].concat())
    }

    pub fn compressed(self, variable: &[u8]) -> Vec<u8> {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(variable).unwrap();
        let packed = encoder.finish().unwrap();
        [self.encode("u4", &[15.0, packed.len() as f64]), packed].concat()
    }

    pub fn file(self, variables: &[Vec<u8>]) -> Vec<u8> {
        let mut bytes = format!("{:124}", "MATLAB 5.0 MAT-file").into_bytes();
        bytes.extend(self.encode("u2", &[f64::from(0x0100), f64::from(0x4d49)]));
        bytes.extend(variables.concat());
        bytes
    }
}

/// Small, valid files, each with the name of its reader.
pub fn examples() -> Vec<(&'static str, Vec<u8>)> {
    let values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    let arrays = [
        ("x_train", npy("<f4", false, "2, 2, 2", &values)),
        ("y_train", npy("|u1", false, "2, 2", &[1.0, 0.0, 0.0, 1.0])),
        ("x_test", npy(">i2", true, "2, 2, 2", &values)),
        ("y_test", npy_raw("<U1", false, "2,", b"0\0\0\x001\0\0\0")),
    ];
    let counted: String =
        (0..24).map(|row| format!("{row} 0.5 {} 1 2 {}\n", row % 5, row % 2)).collect();
    let utf16 =
        "\u{feff}a\tb\tclass\r\n1\t2\tx\r\n3\t4\ty\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let mut files = vec![
        ("table", b",a,b,c,d,label\n0,1.5,2,3,4,\"x, \"\"y\"\"\"\n1,-2e3,3,4,5,z\n".to_vec()),
        ("table", b"Title\n\na;b;kind\n(m);(s);\n1.234,5;(2);caf\xe9\n3;4-;tea\n".to_vec()),
        ("table", counted.into_bytes()),
        ("table", utf16.collect()),
        ("table", gzip(b"1,2,3,4,a\n5,6,7,8,b\n")),
        ("libsvm", b"# comment\n+1 1:0.5 4:1e-3\n-1 qid:3 2:7 # remark\n2\n".to_vec()),
        ("idx", idx(&[2, 2, 2], &[1, 2, 3, 4, 5, 6, 7, 8])),
        ("idx", gzip(&idx(&[2, 4], &[1, 2, 3, 4, 5, 6, 7, 8]))),
        ("numpy", npy("<f8", true, "2, 4", &values)),
        ("numpy", npy("|u1", false, "2, 1, 2, 2", &values)),
        ("numpy", npz(&arrays, false)),
        ("numpy", npz(&arrays, true)),
    ];
    for matlab in [Matlab('<'), Matlab('>')] {
        let dense = |name| matlab.dense(name, "f8", &[2.0, 4.0], &values);
        let labels = |name| matlab.dense(name, "u1", &[2.0, 1.0], &[1.0, 2.0]);
        let sparse = matlab.sparse("X", &[2.0, 2.0], [&[1.0, 0.0], &[0.0, 1.0, 2.0], &[5.0, 6.0]]);
        let variables = [
            vec![dense("fea"), labels("gnd")],
            vec![matlab.compressed(&dense("X")), matlab.compressed(&labels("Y"))],
            vec![sparse, matlab.strings("Y", &["up", "down"])],
            vec![matlab.record("train", "Xy", &[dense(""), labels("")])],
        ];
        files.extend(variables.map(|variables| ("matlab", matlab.file(&variables))));
    }
    files
}

/// The `<row>` element of a sheet, whose cells start in column B.
pub fn row(number: usize, cells: &[&str]) -> String {
    let cell = |(text, column): (&&str, char)| match text.parse::<f64>() {
        Ok(_) => format!("<c r=\"{column}{number}\"><v>{text}</v></c>"),
        _ => format!("<c r=\"{column}{number}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    format!("<row r=\"{number}\">{}</row>", cells.iter().zip('B'..).map(cell).collect::<String>())
}

/// Each sheet is its attributes, its `<row>` elements, and what follows those.
pub fn workbook_of(sheets: &[(String, String, &str)]) -> Vec<u8> {
    let mut files = Vec::new();
    let mut listed = String::new();
    let mut links = String::new();
    for ((attributes, rows, more), n) in sheets.iter().zip(1..) {
        listed += &format!("<sheet {attributes} sheetId=\"{n}\" r:id=\"r{n}\"/>");
        links += &format!(
            "<Relationship Id=\"r{n}\" Type=\"{RELATION}/worksheet\" Target=\"worksheets/{n}.xml\"/>"
        );
        files.push((
            format!("xl/worksheets/{n}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData>{more}</worksheet>"),
        ));
    }
    let main = format!(
        "<Relationship Id=\"r\" Type=\"{RELATION}/officeDocument\" Target=\"xl/workbook.xml\"/>"
    );
    files.extend([
        ("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r=\"{RELATION}\"><sheets>{listed}</sheets></workbook>"),
        ),
    ]);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
