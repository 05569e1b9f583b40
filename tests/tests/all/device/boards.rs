//! The boards' images: their memory maps, and all of them that QEMU can run.

use std::fs;
use std::ops::Range;
use std::sync::OnceLock;

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol};
use plr_infer::LoadedModel;
use plr_tests::device::{noise, or_fail, project};
use plr_tests::emulated_board::EmulatedBoard;
use plr_tests::extent::is_full;
use plr_tests::random_model::pixels;
use plr_tests::shapes;
use plr_train::Answer;
use plr_train::unstable::{Board, DeviceError, Image, Link, Sample};

fn model(seed: u64) -> Vec<u8> {
    shapes::file(shapes::small_edges(), 4, seed)
}

/// The second micro:bit has the first one's code, and a chip whose crates take a minute to build.
fn boards() -> Vec<Board> {
    Board::ALL.iter().copied().filter(|&board| board != Board::MicrobitV2 || is_full()).collect()
}

fn image(board: Board) -> &'static Image {
    static IMAGES: [OnceLock<Image>; Board::ALL.len()] = [const { OnceLock::new() }; _];
    let place = Board::ALL.iter().position(|&other| other == board).unwrap();
    IMAGES[place].get_or_init(|| or_fail(board.build(&project(), &model(0))))
}

/// Flash and RAM, as probe-rs 0.32 describes each chip. The Pico carries 2 MB of flash.
fn memory_map(board: Board) -> (Range<u32>, Range<u32>) {
    match board.chip() {
        "nRF51822_xxAA" => (0..0x4_0000, 0x2000_0000..0x2000_4000),
        "nRF52833_xxAA" => (0..0x8_0000, 0x2000_0000..0x2002_0000),
        "STM32F411RE" => (0x800_0000..0x808_0000, 0x2000_0000..0x2002_0000),
        "RP2040" => (0x1000_0000..0x1020_0000, 0x2000_0000..0x2004_2000),
        other => panic!("no memory map for {other}"),
    }
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

#[test]
fn every_image_fits_its_chips_memory_map() {
    for board in boards() {
        let ((flash, ram), image) = (memory_map(board), image(board));
        let file = fs::read(image.elf()).unwrap();
        let elf = ElfFile32::<LittleEndian>::parse(&*file).unwrap();
        let inside =
            |range: &Range<u32>, start, length| range.start <= start && start + length <= range.end;
        let loads = elf.elf_program_headers().iter().filter(|s| s.p_type(LittleEndian) == 1);
        let mut lowest = u32::MAX;
        for segment in loads {
            let (runs_at, size) = (segment.p_vaddr(LittleEndian), segment.p_memsz(LittleEndian));
            assert!(inside(&flash, runs_at, size) || inside(&ram, runs_at, size), "{board}");
            let (lies_at, size) = (segment.p_paddr(LittleEndian), segment.p_filesz(LittleEndian));
            assert!(size == 0 || inside(&flash, lies_at, size), "{board}");
            lowest = lowest.min(lies_at);
        }
        assert_eq!(lowest, flash.start, "{board}");

        let vectors = if board == Board::Pico { 256 } else { 0 };
        let end = flash.start + image.bytes().len() as u32;
        assert_eq!(word(image.bytes(), vectors), ram.end, "{board}: the stack");
        let reset = word(image.bytes(), vectors + 4);
        assert!(reset % 2 == 1 && (flash.start..end).contains(&reset), "{board}: the reset vector");

        let symbol = |name| elf.symbol_by_name(name).map(|symbol| symbol.address() as u32);
        assert!(ram.end - symbol("__sheap").unwrap() >= 6 * 1024, "{board}: room for the stack");
        assert!((end..end + 64).contains(&symbol("__veneer_limit").unwrap()), "{board}: the slots");
        assert_eq!(symbol("_flash_end"), Some(flash.end), "{board}");
        assert!(symbol("_SEGGER_RTT").is_some(), "{board}: defmt");
        let semihosts = |symbol: object::read::elf::ElfSymbol32<'_, '_, _>| {
            symbol.name().unwrap().contains("semihosting")
        };
        assert!(!elf.symbols().any(semihosts), "{board}");
    }
}

#[test]
fn the_room_that_is_promised_to_a_model_is_there() {
    for board in if is_full() { boards() } else { vec![Board::MicrobitV1] } {
        let mut fields = pixels(64, 64, 1);
        fields.hidden = 512;
        let error = board.check(&shapes::file(fields, 8, 0)).unwrap_err();
        let DeviceError::TooLarge { available, memory: "flash", .. } = error else {
            panic!("{error}")
        };
        let code = if matches!(board, Board::MicrobitV1 | Board::MicrobitV2) {
            image(board).bytes().len() - model(0).len()
        } else {
            // These are built for speed unless the model is large.
            let mut fields = pixels(64, 64, 1);
            fields.hidden = (available / 4200).try_into().unwrap();
            let large = shapes::file(fields, 8, 0);
            or_fail(board.build(&project(), &large)).bytes().len() - large.len()
        };
        assert!(code + available + 4096 <= memory_map(board).0.len(), "{board}: {code} of code");
    }
}

#[test]
fn the_picos_boot_block_has_its_crc_and_its_uf2_holds_the_image() {
    let image = image(Board::Pico);
    // CRC-32/MPEG-2, which the boot ROM checks.
    let crc = image.bytes()[..252].iter().fold(u32::MAX, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte) << 24, |crc, _| (crc << 1) ^ ((crc >> 31) * 0x04C1_1DB7))
    });
    assert_eq!(word(image.bytes(), 252), crc);

    let (uf2, mut flashed) = (image.uf2().unwrap(), Vec::new());
    let blocks = (uf2.len() / 512) as u32;
    for (block, number) in uf2.chunks(512).zip(0..) {
        let header: [u32; 8] = std::array::from_fn(|at| word(block, 4 * at));
        let address = 0x1000_0000 + 256 * number;
        let family = 0xE48B_FF56;
        assert_eq!(
            header,
            [0x0A32_4655, 0x9E5D_5157, 0x2000, address, 256, number, blocks, family]
        );
        assert_eq!(word(block, 508), 0x0AB1_6F30);
        flashed.extend_from_slice(&block[32..288]);
    }
    assert!(flashed.starts_with(image.bytes()));
}

#[track_caller]
fn assert_runs(link: &mut Link, model: &[u8]) {
    let (model, sample) = (LoadedModel::load(model).unwrap(), Sample::Bytes(noise(64, 1).into()));
    or_fail(link.require(&model));
    assert_eq!(or_fail(link.classify(&sample)).0, Answer::on_host(&model, &sample).unwrap());
}

#[test]
fn a_microbit_that_is_reset_during_a_push_keeps_its_old_model() {
    let mut board = EmulatedBoard::start("microbit", 0, image(Board::MicrobitV1).elf());
    let mut link = or_fail(Link::open(&board.port));
    let last_chunk = (model(2).len() - 1) / 256 * 256;
    for (seed, reset_at) in [(1, 1024), (2, last_chunk), (3, 256)] {
        let (old, new) = (model(seed - 1), model(seed));
        let pushed = link.push(&new, |sent| {
            if sent == reset_at {
                board.reset();
            }
        });
        assert!(matches!(pushed, Err(DeviceError::Restarted { .. })), "{pushed:?}");
        assert_runs(&mut link, &old);

        or_fail(link.push(&new, |_| ()));
        board.reset();
        drop(link);
        link = or_fail(Link::open(&board.port));
        assert_runs(&mut link, &new);
    }
}

/// QEMU has no STM32F411, but the F405 has the same memory map and USART. Its flash is read-only.
#[test]
fn the_nucleos_image_answers_on_an_stm32f405() {
    let board = EmulatedBoard::start("netduinoplus2", 1, image(Board::NucleoF411re).elf());
    let mut link = or_fail(Link::open(&board.port));
    assert_eq!(link.status().slot_bytes, 128 * 1024 - 32);
    assert_runs(&mut link, &model(0));
}
