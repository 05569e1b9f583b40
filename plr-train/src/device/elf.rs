//! What a linked firmware occupies.

use std::fs;
use std::path::Path;

use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, SectionKind};

use super::error::Error;

/// The bytes that inference adds to a firmware.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    /// Code and constants, without the model.
    pub code_bytes: usize,
    pub static_bytes: usize,
}

impl Footprint {
    /// Weighs a file that holds nothing but inference and the model.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let bytes = fs::read(path).map_err(Error::at(path))?;
        let elf = parse(path, &bytes)?;
        let total = |kinds: &[SectionKind]| {
            let sections = elf.sections().filter(|section| kinds.contains(&section.kind()));
            sections.map(|section| section.size() as usize).sum::<usize>()
        };
        let models = (elf.symbols())
            .filter(|symbol| symbol.name().is_ok_and(|name| name.contains("PLR_MODEL_BYTES")));
        let model_bytes: usize = models.map(|symbol| symbol.size() as usize).sum();
        use SectionKind::{Data, ReadOnlyData, ReadOnlyString, Text, UninitializedData};
        Ok(Self {
            code_bytes: total(&[Text, ReadOnlyData, ReadOnlyString, Data]) - model_bytes,
            static_bytes: total(&[Data, UninitializedData]),
        })
    }
}

/// The address of the first byte that a flasher writes, and all the bytes from there on.
pub(super) fn flash_contents(path: &Path) -> Result<(u32, Vec<u8>), Error> {
    let bytes = fs::read(path).map_err(Error::at(path))?;
    let elf = parse(path, &bytes)?;
    let endian = elf.endian();
    let mut segments: Vec<(u32, &[u8])> = (elf.elf_program_headers().iter())
        .filter(|segment| segment.p_type(endian) == PT_LOAD && segment.p_filesz(endian) > 0)
        .filter_map(|segment| Some((segment.p_paddr(endian), segment.data(endian, &*bytes).ok()?)))
        .collect();
    segments.sort_unstable();
    let start = segments.first().map_or(0, |&(address, _)| address);
    let mut contents = Vec::new();
    for (address, data) in segments {
        contents.resize((address - start) as usize, 0xFF);
        contents.extend_from_slice(data);
    }
    Ok((start, contents))
}

fn parse<'a>(path: &Path, bytes: &'a [u8]) -> Result<ElfFile32<'a, Endianness>, Error> {
    ElfFile32::parse(bytes).map_err(|error| Error::Build(format!("{}: {error}", path.display())))
}
