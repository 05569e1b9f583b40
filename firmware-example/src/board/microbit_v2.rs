//! The micro:bit v2: an nRF52833 at 64 MHz, whose UART reaches the USB socket.

use cortex_m::singleton;
use embedded_hal::i2c::I2c;
use embedded_io::{ErrorType, Read, ReadReady, Write};
use hal::gpio::{Level, p0, p1};
use hal::pac::UARTE0;
use hal::twim;
use hal::uarte::{Baudrate, Error, Parity, Pins, Uarte, UarteRx, UarteTx};
pub(super) use nrf52833_hal as hal;
use plr_infer::link::MappedFlash;

use super::debug_port;
use super::nrf::Serial;
use super::spare_flash::SpareFlash;
use crate::motion::Console;

pub const NAME: &str = "microbit-v2";
pub const MEMORY_WORDS: usize = 96 * 1024 / 4;
pub(super) const PAGE_BYTES: usize = 4096;

pub fn take() -> (impl Console, impl MappedFlash, impl I2c) {
    let mut chip = defmt::unwrap!(hal::pac::Peripherals::take());
    debug_port::keep_open(&mut chip.NVMC);
    let gpio = p0::Parts::new(chip.P0);
    // The internal bus, which the edge connector does not share.
    let bus_pins = twim::Pins {
        scl: gpio.p0_08.into_floating_input().degrade(),
        sda: gpio.p0_16.into_floating_input().degrade(),
    };
    let bus = twim::Twim::new(chip.TWIM0, bus_pins, twim::Frequency::K100);
    let pins = Pins {
        txd: gpio.p0_06.into_push_pull_output(Level::High).degrade(),
        rxd: p1::Parts::new(chip.P1).p1_08.into_floating_input().degrade(),
        cts: None,
        rts: None,
    };
    let uart = Uarte::new(chip.UARTE0, pins, Parity::EXCLUDED, Baudrate::BAUD115200);
    // The HAL's `write` panics unless it fills the whole buffer, so that holds one byte.
    let [sent, received] = defmt::unwrap!(singleton!(: [[u8; 1]; 2] = [[0]; 2]));
    let (tx, rx) = defmt::unwrap!(uart.split(sent, received).ok());
    (Serial::new(Halves { rx, tx }, chip.CLOCK, chip.TIMER0), SpareFlash::new(chip.NVMC), bus)
}

/// Only the UART's halves implement embedded-io's traits.
struct Halves {
    rx: UarteRx<UARTE0>,
    tx: UarteTx<UARTE0>,
}

impl ErrorType for Halves {
    type Error = Error;
}

impl Read for Halves {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Error> {
        self.rx.read(bytes)
    }
}

impl ReadReady for Halves {
    fn read_ready(&mut self) -> Result<bool, Error> {
        self.rx.read_ready()
    }
}

impl Write for Halves {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        self.tx.write(bytes)
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.tx.flush()
    }
}
