//! Reads the relocatable ELF file that cargo links: the library, and all that it calls.

use object::elf::{self, FileHeader32};
use object::read::elf::{FileHeader, Rel, Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, SectionIndex};

/// A place in a section that the linker fills in.
pub(super) struct Relocation {
    pub offset: u32,
    pub kind: u32,
    /// An index into [`Linked::symbols`]. 0 stands for none.
    pub symbol: usize,
    /// `None` where the section's own bytes hold it, as on Arm.
    pub addend: Option<i32>,
}

pub(super) struct Section<'a> {
    pub name: &'a [u8],
    pub header: &'a elf::SectionHeader32<LE>,
    pub bytes: &'a [u8],
    pub relocations: Vec<Relocation>,
}

impl Section<'_> {
    pub fn is_code(&self) -> bool {
        self.header.sh_flags(LE) & elf::SHF_EXECINSTR != 0
    }

    pub fn is_writable(&self) -> bool {
        self.header.sh_flags(LE) & elf::SHF_WRITE != 0
    }

    pub fn alignment(&self) -> u32 {
        self.header.sh_addralign(LE).max(1)
    }
}

pub(super) struct Symbol<'a> {
    pub name: &'a str,
    pub entry: &'a elf::Sym32<LE>,
    /// An index into [`Linked::sections`]; `None` if the file does not define the symbol.
    pub section: Option<usize>,
}

/// The file's sections and symbols, under their own indices.
pub(super) struct Linked<'a> {
    pub header: &'a FileHeader32<LE>,
    pub sections: Vec<Section<'a>>,
    pub symbols: Vec<Symbol<'a>>,
}

impl<'a> Linked<'a> {
    pub fn parse(file: &'a [u8]) -> object::Result<Self> {
        let header = FileHeader32::<LE>::parse(file)?;
        let table = header.sections(LE, file)?;
        let mut sections = Vec::new();
        for header in table.iter() {
            let name = table.section_name(LE, header)?;
            let bytes = header.data(LE, file)?;
            sections.push(Section { name, header, bytes, relocations: Vec::new() });
        }
        for header in table.iter() {
            let relocations = relocations_in(header, file)?;
            if let Some(section) = sections.get_mut(header.sh_info(LE) as usize) {
                section.relocations.extend(relocations);
            }
        }
        let names = table.symbols(LE, file, elf::SHT_SYMTAB)?;
        let mut symbols = Vec::new();
        for (index, entry) in names.enumerate() {
            let name = str::from_utf8(names.symbol_name(LE, entry)?).unwrap_or_default();
            let section = names.symbol_section(LE, entry, index)?.map(|SectionIndex(at)| at);
            symbols.push(Symbol { name, entry, section });
        }
        Ok(Self { header, sections, symbols })
    }

    /// The value of a constant of 32 bits.
    pub fn word(&self, name: &str) -> Option<u32> {
        let symbol = self.symbols.iter().find(|symbol| symbol.name == name)?;
        let bytes = self.sections[symbol.section?].bytes;
        let word = bytes.get(symbol.entry.st_value(LE) as usize..)?.first_chunk()?;
        Some(u32::from_le_bytes(*word))
    }
}

fn relocations_in(
    header: &elf::SectionHeader32<LE>,
    file: &[u8],
) -> object::Result<Vec<Relocation>> {
    let implicit = header.rel(LE, file)?.map_or(&[][..], |(all, _)| all).iter().map(|one| {
        let symbol = one.r_sym(LE) as usize;
        Relocation { offset: one.r_offset(LE), kind: one.r_type(LE), symbol, addend: None }
    });
    let explicit = header.rela(LE, file)?.map_or(&[][..], |(all, _)| all).iter().map(|one| {
        let symbol = one.r_sym(LE) as usize;
        let addend = Some(one.r_addend(LE));
        Relocation { offset: one.r_offset(LE), kind: one.r_type(LE), symbol, addend }
    });
    Ok(implicit.chain(explicit).collect())
}
