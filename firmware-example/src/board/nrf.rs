//! What the two micro:bits share: their timer and flash controller are the same.

use embedded_io::{Read, ReadReady, Write};
use embedded_storage::nor_flash::NorFlashErrorKind;
use plr_infer::link::Port;

use super::chosen::{PAGE_BYTES, hal};
use super::spare_flash::Controller;
use crate::motion::Console;

pub struct Serial<U> {
    uart: U,
    timer: hal::Timer<hal::pac::TIMER0, hal::timer::Periodic>,
    /// The microseconds that `read` waits, if not for ever.
    patience: Option<u32>,
}

impl<U> Serial<U> {
    /// Also starts the crystal, without which the baud rate and the timer are some percent off.
    pub fn new(uart: U, clock: hal::pac::CLOCK, timer: hal::pac::TIMER0) -> Self {
        hal::Clocks::new(clock).enable_ext_hfosc();
        let mut timer = hal::Timer::periodic(timer);
        timer.start(u32::MAX);
        Self { uart, timer, patience: None }
    }
}

impl<U: Read + ReadReady + Write> Port for Serial<U> {
    fn read(&mut self) -> Option<u8> {
        let start = self.micros();
        while let Some(patience) = self.patience
            && !self.has_byte()
        {
            if self.micros().wrapping_sub(start) > patience {
                return None;
            }
        }
        let mut byte = [0];
        self.uart.read(&mut byte).ok();
        Some(byte[0])
    }

    fn write(&mut self, bytes: &[u8]) {
        // The host asks again for a reply that is lost.
        self.uart.write_all(bytes).and_then(|()| self.uart.flush()).ok();
    }

    fn micros(&mut self) -> u32 {
        self.timer.read()
    }
}

impl<U: Read + ReadReady + Write> Console for Serial<U> {
    fn has_byte(&mut self) -> bool {
        self.uart.read_ready().unwrap_or(true)
    }

    fn give_up_after(&mut self, micros: u32) {
        self.patience = Some(micros);
    }
}

/// The HAL has a driver for the nRF52's controller only.
impl Controller for hal::pac::NVMC {
    const PAGE_BYTES: usize = PAGE_BYTES;

    fn erase_page(&mut self, address: usize) -> Result<(), NorFlashErrorKind> {
        self.config.write(|config| config.wen().een());
        wait(self);
        // SAFETY: the page is spare, so no code or constant lies in it.
        self.erasepage().write(|page| unsafe { page.bits(address as u32) });
        finish(self)
    }

    fn write_word(&mut self, address: usize, word: [u8; 4]) -> Result<(), NorFlashErrorKind> {
        self.config.write(|config| config.wen().wen());
        wait(self);
        // SAFETY: the word is spare and aligned, and writing is on.
        unsafe { (address as *mut u32).write_volatile(u32::from_ne_bytes(word)) };
        finish(self)
    }
}

fn wait(nvmc: &hal::pac::NVMC) {
    cortex_m::asm::dsb();
    while nvmc.ready.read().ready().bit_is_clear() {}
}

fn finish(nvmc: &hal::pac::NVMC) -> Result<(), NorFlashErrorKind> {
    wait(nvmc);
    nvmc.config.write(|config| config.wen().ren());
    wait(nvmc);
    Ok(())
}
