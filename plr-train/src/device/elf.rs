//! What a linked firmware occupies.

use std::fs;
use std::path::Path;

use object::read::elf::ElfFile32;
use object::{Endianness, Object, ObjectSection, ObjectSymbol, SectionKind};

use super::Error;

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

fn parse<'a>(path: &Path, bytes: &'a [u8]) -> Result<ElfFile32<'a, Endianness>, Error> {
    ElfFile32::parse(bytes).map_err(|error| Error::Build(format!("{}: {error}", path.display())))
}
