//! Two slots of flash that hold pushed models, so that one can be written while the other works.
//!
//! A slot is a header, and then the model. The header is written last, once the model has passed
//! every check, and has a CRC of its own. Of the slots in which both are whole, the one with the
//! higher generation is in use. An update never touches that one.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::format::crc::crc32;
use crate::link::wire::messages::Refusal;
use crate::model::loaded::LoadedModel;

/// The size of a header, and of every write.
const BLOCK: usize = 32;

/// Spare flash that the core can also read in place. Its write size must divide 32.
pub trait MappedFlash: NorFlash {
    /// All of its bytes, starting at a multiple of four.
    fn mapped(&self) -> &[u8];
}

/// The flash of a board that takes no updates.
#[derive(Clone, Copy, Debug)]
pub struct NoFlash;

impl ErrorType for NoFlash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for NoFlash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, _: u32, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }

    fn capacity(&self) -> usize {
        0
    }
}

impl NorFlash for NoFlash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = BLOCK;

    fn erase(&mut self, _: u32, _: u32) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }

    fn write(&mut self, _: u32, _: &[u8]) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }
}

impl MappedFlash for NoFlash {
    fn mapped(&self) -> &[u8] {
        &[]
    }
}

#[derive(Clone, Copy)]
struct Header {
    generation: u32,
    length: u32,
}

impl Header {
    fn encode(self, stamp: u32) -> [u8; BLOCK] {
        let mut words = [[0; 4]; BLOCK / 4];
        words[0] = *b"PLRS";
        words[1] = stamp.to_le_bytes();
        words[2] = self.generation.to_le_bytes();
        words[3] = self.length.to_le_bytes();
        words[7] = crc32(words[..7].as_flattened()).to_le_bytes();
        bytemuck::cast(words)
    }

    fn decode(bytes: &[u8; BLOCK], stamp: u32) -> Option<Self> {
        let words: [u32; BLOCK / 4] = bytemuck::cast(*bytes);
        let header = Self { generation: u32::from_le(words[2]), length: u32::from_le(words[3]) };
        (header.encode(stamp) == *bytes).then_some(header)
    }
}

/// The models that were pushed to a board. A reset or a bad file at any moment leaves the model
/// from before the update.
///
/// ```
/// use plr_infer::link::{MappedFlash, NoFlash, Refusal, Slots};
///
/// /// Stores a model that came by any route, such as a radio.
/// fn replace(slots: &mut Slots<impl MappedFlash>, file: &[u8]) -> Result<u32, Refusal> {
///     let mut update = slots.update(file.len())?;
///     file.chunks(20).try_for_each(|packet| update.write(packet))?;
///     update.finish(1024)
/// }
///
/// assert_eq!(replace(&mut Slots::new(NoFlash, 0), &[0; 99]), Err(Refusal::NoSlot));
/// ```
#[derive(Debug)]
pub struct Slots<F> {
    flash: F,
    stamp: u32,
}

impl<F: MappedFlash> Slots<F> {
    /// Splits `flash` into two slots. Models that were stored under another `stamp` are ignored,
    /// so a firmware with a stamp of its own starts from the model that it was built with.
    pub fn new(flash: F, stamp: u32) -> Self {
        const { assert!(BLOCK.is_multiple_of(F::WRITE_SIZE) && F::ERASE_SIZE.is_multiple_of(BLOCK)) };
        Self { flash, stamp }
    }

    /// The size of the largest model that fits.
    pub fn capacity(&self) -> usize {
        self.slot_bytes().saturating_sub(BLOCK)
    }

    /// The last model whose update finished, checked anew.
    pub fn model(&self) -> Option<LoadedModel<'_>> {
        self.in_use().map(|(_, _, model)| model)
    }

    /// Starts to write a model of `length` bytes to the slot that is not in use.
    pub fn update(&mut self, length: usize) -> Result<Update<'_, F>, Refusal> {
        if length > self.capacity() {
            return Err(Refusal::NoSlot);
        }
        let (start, generation) = match self.in_use() {
            Some((start, header, _)) => (self.slot_bytes() - start, header.generation + 1),
            None => (0, 0),
        };
        let header = Header { generation, length: length as u32 };
        Ok(Update { slots: self, start, header, received: 0, erased: 0, block: [0; BLOCK] })
    }

    fn slot_bytes(&self) -> usize {
        self.flash.mapped().len() / 2 / F::ERASE_SIZE * F::ERASE_SIZE
    }

    fn load(&self, start: usize, header: Header) -> Option<LoadedModel<'_>> {
        let file = self.flash.mapped().get(start + BLOCK..)?.get(..header.length as usize)?;
        LoadedModel::load(file).ok()
    }

    fn in_use(&self) -> Option<(usize, Header, LoadedModel<'_>)> {
        let slot = |start| {
            let header = self.flash.mapped().get(start..)?.first_chunk()?;
            let header = Header::decode(header, self.stamp)?;
            Some((start, header, self.load(start, header)?))
        };
        let whole = [0, self.slot_bytes()].into_iter().filter_map(slot);
        whole.max_by_key(|(_, header, _)| header.generation)
    }
}

/// A model that is being written, from [`Slots::update`]. Drop it to keep the old model.
pub struct Update<'a, F> {
    slots: &'a mut Slots<F>,
    /// Where the slot lies in the flash.
    start: usize,
    header: Header,
    received: usize,
    /// The bytes of the slot that have been erased. Pages are erased as they are reached, so that
    /// no single call takes long.
    erased: usize,
    block: [u8; BLOCK],
}

impl<F: MappedFlash> Update<'_, F> {
    /// The number of bytes still to come.
    pub fn missing(&self) -> usize {
        self.header.length as usize - self.received
    }

    /// Takes the model's next bytes.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        if bytes.len() > self.missing() {
            return Err(Refusal::BadModel);
        }
        for &byte in bytes {
            self.block[self.received % BLOCK] = byte;
            self.received += 1;
            if self.received.is_multiple_of(BLOCK) || self.missing() == 0 {
                self.write_block(self.received.next_multiple_of(BLOCK), self.block)?;
            }
        }
        Ok(())
    }

    /// Checks the model as it lies in flash, and switches to it if it is valid and its workspace
    /// takes at most `workspace_words`. It returns the model's id.
    pub fn finish(mut self, workspace_words: usize) -> Result<u32, Refusal> {
        let model = self.slots.load(self.start, self.header).filter(|_| self.missing() == 0);
        let model = model.ok_or(Refusal::BadModel)?;
        if model.workspace_words() > workspace_words {
            return Err(Refusal::NoRam);
        }
        let id = model.info().id();
        self.write_block(0, self.header.encode(self.slots.stamp))?;
        Ok(id)
    }

    fn write_block(&mut self, offset: usize, block: [u8; BLOCK]) -> Result<(), Refusal> {
        let flash = &mut self.slots.flash;
        while self.erased <= offset {
            let page = (self.start + self.erased) as u32;
            flash.erase(page, page + F::ERASE_SIZE as u32).map_err(|_| Refusal::FlashFailed)?;
            self.erased += F::ERASE_SIZE;
        }
        let at = self.start + offset;
        // Worn flash takes a write without complaint and keeps other bits.
        let kept = flash.write(at as u32, &block).is_ok()
            && flash.mapped().get(at..at + BLOCK) == Some(&block);
        if kept { Ok(()) } else { Err(Refusal::FlashFailed) }
    }
}
