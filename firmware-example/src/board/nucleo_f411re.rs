//! The Nucleo-F411RE: an STM32F411 whose USART2 reaches the ST-LINK's USB serial port. It keeps the
//! clock that it has at reset, 16 MHz, at which flash needs no wait states.

use embedded_storage::nor_flash::NorFlashErrorKind;
use plr_infer::link::{BAUD, MappedFlash, Port};
use stm32f4xx_hal::flash::FlashExt;
use stm32f4xx_hal::prelude::*;
use stm32f4xx_hal::timer::CounterUs;
use stm32f4xx_hal::{nb, pac, serial};

use super::spare_flash::{Controller, SpareFlash};

pub const NAME: &str = "nucleo-f411re";
pub const MEMORY_WORDS: usize = 96 * 1024 / 4;

struct Serial {
    uart: serial::Serial<pac::USART2>,
    timer: CounterUs<pac::TIM2>,
}

pub fn take() -> (impl Port, impl MappedFlash) {
    let chip = defmt::unwrap!(pac::Peripherals::take());
    let mut rcc = chip.RCC.constrain();
    let gpio = chip.GPIOA.split(&mut rcc);
    let uart = chip.USART2.serial((gpio.pa2, gpio.pa3), BAUD.bps(), &mut rcc);
    let mut timer = chip.TIM2.counter_us(&mut rcc);
    defmt::unwrap!(timer.start(u32::MAX.micros()).ok());
    (Serial { uart: defmt::unwrap!(uart.ok()), timer }, SpareFlash::new(chip.FLASH))
}

impl Port for Serial {
    fn read(&mut self) -> Option<u8> {
        Some(nb::block!(self.uart.read()).unwrap_or(0))
    }

    fn write(&mut self, bytes: &[u8]) {
        // The host asks again for a reply that is lost.
        self.uart.bwrite_all(bytes).ok();
    }

    fn micros(&mut self) -> u32 {
        self.timer.now().ticks()
    }
}

impl Controller for pac::FLASH {
    /// The first 128K, in smaller sectors, always hold the firmware.
    const PAGE_BYTES: usize = 128 * 1024;

    fn erase_page(&mut self, address: usize) -> Result<(), NorFlashErrorKind> {
        let sector = self.sector(address - self.address()).ok_or(NorFlashErrorKind::OutOfBounds)?;
        self.unlocked().erase(sector.number).map_err(|_| NorFlashErrorKind::Other)
    }

    fn write_word(&mut self, address: usize, word: [u8; 4]) -> Result<(), NorFlashErrorKind> {
        let offset = address - self.address();
        self.unlocked().program(offset, word.iter()).map_err(|_| NorFlashErrorKind::Other)
    }
}
