//! NOR flash in memory, whose power can be cut in the middle of any write or erase.

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use plr_infer::link::MappedFlash;

use crate::device::noise;

/// How far the operation gets during which the power fails.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    /// No bit changes.
    Before,
    /// The first half of its bytes change.
    Halfway,
    /// A random half of its bits change.
    Scattered,
    /// All of it is done.
    After,
}

/// Flash with pages of 1 kB.
pub struct SimulatedFlash<'a> {
    bytes: &'a mut [u8],
    /// The operations that still succeed, and the fate of the next.
    power: Option<(usize, Cut)>,
    dead: bool,
}

impl<'a> SimulatedFlash<'a> {
    /// Flash that holds `bytes`, and keeps its power.
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, power: None, dead: false }
    }

    /// Flash that loses its power during the operation with this index.
    pub fn failing(bytes: &'a mut [u8], operation: usize, cut: Cut) -> Self {
        Self { bytes, power: Some((operation, cut)), dead: false }
    }

    fn change(&mut self, offset: u32, wanted: &[u8]) -> Result<(), NorFlashErrorKind> {
        let length = wanted.len();
        let masks = match &mut self.power {
            _ if self.dead => vec![0; length],
            Some((0, cut)) => {
                self.dead = true;
                match cut {
                    Cut::Before => vec![0; length],
                    Cut::Halfway => (0..length).map(|at| 255 * u8::from(at < length / 2)).collect(),
                    Cut::Scattered => noise(length, offset.into()),
                    Cut::After => vec![255; length],
                }
            }
            power => {
                power.iter_mut().for_each(|(left, _)| *left -= 1);
                vec![255; length]
            }
        };
        for ((byte, wanted), mask) in
            self.bytes[offset as usize..].iter_mut().zip(wanted).zip(masks)
        {
            *byte = *byte & !mask | wanted & mask;
        }
        if self.dead { Err(NorFlashErrorKind::Other) } else { Ok(()) }
    }
}

impl ErrorType for SimulatedFlash<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for SimulatedFlash<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(&self.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl NorFlash for SimulatedFlash<'_> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).expect("an erase of whole pages");
        self.change(from, &vec![0xFF; (to - from) as usize])
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).expect("a write of whole words");
        let before = &self.bytes[offset as usize..][..bytes.len()];
        assert!(before.iter().all(|&byte| byte == 0xFF), "a write to flash that is not erased");
        self.change(offset, bytes)
    }
}

impl MappedFlash for SimulatedFlash<'_> {
    fn mapped(&self) -> &[u8] {
        self.bytes
    }
}
