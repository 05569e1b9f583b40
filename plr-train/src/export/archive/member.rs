//! Writes one member of an archive: an ELF file with some of the library's sections.

use std::collections::{BTreeMap, BTreeSet};

use object::build::elf::{Builder, Relocation, SectionData, SectionId, SymbolId};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{Endianness, LittleEndian as LE, elf};

use crate::export::linked::{Linked, Section};
use crate::export::split::Split;

/// What a section's flags keep. Merging goes, since a name may now point into the section.
const FLAGS: u32 = elf::SHF_ALLOC | elf::SHF_EXECINSTR | elf::SHF_WRITE;

pub(super) fn write(
    linked: &Linked<'_>,
    split: &Split,
    sections: &[usize],
) -> object::build::Result<Vec<u8>> {
    let mut file = Builder::new(Endianness::Little, false);
    file.header.e_type = elf::ET_REL;
    file.header.e_machine = linked.header.e_machine(LE);
    file.header.e_flags = linked.header.e_flags(LE);
    add(&mut file, b".shstrtab", elf::SHT_STRTAB, SectionData::SectionString);
    add(&mut file, b".strtab", elf::SHT_STRTAB, SectionData::String);
    let symbol_table = add(&mut file, b".symtab", elf::SHT_SYMTAB, SectionData::Symbol);
    // It gets no attributes. No call passes a float by value, so on Arm it suits every float ABI,
    // and RISC-V's name extensions that older linkers reject.

    let copies: BTreeMap<usize, SectionId> =
        sections.iter().map(|&at| (at, copy(&mut file, &linked.sections[at]))).collect();
    let symbols = add_symbols(&mut file, linked, split, &copies);
    for (&at, &copied) in &copies {
        let section = &linked.sections[at];
        let Some(first) = section.relocations.first() else { continue };
        let (prefix, kind, entry_bytes) = match first.addend {
            Some(_) => (&b".rela"[..], elf::SHT_RELA, size_of::<elf::Rela32<LE>>()),
            None => (&b".rel"[..], elf::SHT_REL, size_of::<elf::Rel32<LE>>()),
        };
        let relocations = section.relocations.iter().map(|place| Relocation {
            r_offset: place.offset.into(),
            symbol: symbols.get(&place.symbol).copied(),
            r_type: place.kind,
            r_addend: place.addend.unwrap_or(0).into(),
        });
        let data = SectionData::Relocation(relocations.collect());
        let added = add(&mut file, &[prefix, section.name].concat(), kind, data);
        let added = file.sections.get_mut(added);
        added.sh_flags = elf::SHF_INFO_LINK.into();
        added.sh_addralign = 4;
        added.sh_entsize = entry_bytes as u64;
        added.sh_link_section = Some(symbol_table);
        added.sh_info_section = Some(copied);
    }
    let mut bytes = Vec::new();
    file.write(&mut bytes)?;
    Ok(bytes)
}

fn add<'a>(file: &mut Builder<'a>, name: &[u8], kind: u32, data: SectionData<'a>) -> SectionId {
    let section = file.sections.add();
    section.name = name.to_vec().into();
    section.sh_type = kind;
    section.sh_addralign = 1;
    section.data = data;
    section.id()
}

fn copy<'a>(file: &mut Builder<'a>, section: &Section<'a>) -> SectionId {
    let header = section.header;
    let data = match header.sh_type(LE) {
        elf::SHT_NOBITS => SectionData::UninitializedData(header.sh_size(LE).into()),
        _ => SectionData::Data(section.bytes.into()),
    };
    let id = add(file, section.name, header.sh_type(LE), data);
    let copied = file.sections.get_mut(id);
    copied.sh_flags = (header.sh_flags(LE) & FLAGS).into();
    copied.sh_addralign = header.sh_addralign(LE).into();
    id
}

/// Adds the symbols that the member's sections define or refer to, and gives their new indices.
fn add_symbols<'a>(
    file: &mut Builder<'a>,
    linked: &Linked<'a>,
    split: &Split,
    copies: &BTreeMap<usize, SectionId>,
) -> BTreeMap<usize, SymbolId> {
    let places = copies.keys().flat_map(|&at| &linked.sections[at].relocations);
    let wanted: BTreeSet<usize> = places.map(|place| place.symbol).collect();
    let mut indices = BTreeMap::new();
    for (index, symbol) in linked.symbols.iter().enumerate().skip(1) {
        let home = symbol.section.and_then(|at| copies.get(&at)).copied();
        let kind = symbol.entry.st_type();
        let mut add = |name: Vec<u8>, binding, kind, visibility| {
            let added = file.symbols.add();
            added.name = name.into();
            added.set_st_info(binding, kind);
            added.st_other = visibility;
            if home.is_some() {
                added.section = home;
                added.st_value = symbol.entry.st_value(LE).into();
                added.st_size = symbol.entry.st_size(LE).into();
            }
            added.id()
        };
        if home.is_none() && !wanted.contains(&index) {
            continue;
        }
        let named = if kind == elf::STT_SECTION { elf::STT_NOTYPE } else { kind };
        let added = match (split.entries.get(&index), split.shared.get(&index)) {
            (Some(name), _) => add(name.clone().into(), elf::STB_GLOBAL, named, elf::STV_DEFAULT),
            (_, Some(name)) => add(name.clone().into(), elf::STB_GLOBAL, named, elf::STV_HIDDEN),
            _ => add(symbol.name.into(), elf::STB_LOCAL, kind, elf::STV_DEFAULT),
        };
        indices.insert(index, added);
    }
    indices
}
