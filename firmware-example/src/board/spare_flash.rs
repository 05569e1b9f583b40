//! The whole pages of flash that follow the firmware, behind embedded-storage's traits.

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use plr_infer::link::MappedFlash;

/// A chip's flash controller. Its callers have checked that the addresses are spare and aligned.
pub trait Controller {
    const PAGE_BYTES: usize;

    fn erase_page(&mut self, address: usize) -> Result<(), NorFlashErrorKind>;

    fn write_word(&mut self, address: usize, word: [u8; 4]) -> Result<(), NorFlashErrorKind>;
}

pub struct SpareFlash<C> {
    controller: C,
    start: usize,
    length: usize,
}

impl<C: Controller> SpareFlash<C> {
    pub fn new(controller: C) -> Self {
        unsafe extern "C" {
            /// The end of the last section that cortex-m-rt's `link.x` puts into flash.
            static __veneer_limit: u8;
            /// From `build.rs`.
            static _flash_end: u8;
        }
        let start = (&raw const __veneer_limit).addr().next_multiple_of(C::PAGE_BYTES);
        Self { controller, start, length: (&raw const _flash_end).addr() - start }
    }
}

impl<C: Controller> MappedFlash for SpareFlash<C> {
    fn mapped(&self) -> &[u8] {
        // SAFETY: the range is readable flash, and changes only through `&mut self`, which owns
        // the chip's one controller.
        unsafe { core::slice::from_raw_parts(self.start as *const u8, self.length) }
    }
}

impl<C> ErrorType for SpareFlash<C> {
    type Error = NorFlashErrorKind;
}

impl<C: Controller> ReadNorFlash for SpareFlash<C> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(&self.mapped()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.length
    }
}

impl<C: Controller> NorFlash for SpareFlash<C> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = C::PAGE_BYTES;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to)?;
        let mut pages = (from as usize..to as usize).step_by(C::PAGE_BYTES);
        pages.try_for_each(|page| self.controller.erase_page(self.start + page))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len())?;
        let mut words = (self.start + offset as usize..).step_by(4).zip(bytes.as_chunks().0);
        words.try_for_each(|(address, &word)| self.controller.write_word(address, word))
    }
}
