//! The micro:bit v1: an nRF51822 at 16 MHz, whose UART reaches the USB socket.

use embedded_hal::i2c::I2c;
use hal::gpio::{Level, p0};
use hal::twi;
use hal::uart::{Baudrate, Parity, Pins, Uart};
pub(super) use nrf51_hal as hal;
use plr_infer::link::MappedFlash;

use super::nrf::Serial;
use super::spare_flash::SpareFlash;
use crate::motion::Console;

pub const NAME: &str = "microbit-v1";
pub const MEMORY_WORDS: usize = 8 * 1024 / 4;
pub(super) const PAGE_BYTES: usize = 1024;

pub fn take() -> (impl Console, impl MappedFlash, impl I2c) {
    let chip = defmt::unwrap!(hal::pac::Peripherals::take());
    let gpio = p0::Parts::new(chip.GPIO);
    let pins = Pins {
        txd: gpio.p0_24.into_push_pull_output(Level::High).degrade(),
        rxd: gpio.p0_25.into_floating_input().degrade(),
        cts: None,
        rts: None,
    };
    let bus_pins = twi::Pins {
        scl: gpio.p0_00.into_floating_input().degrade(),
        sda: gpio.p0_30.into_floating_input().degrade(),
    };
    let bus = twi::Twi::new(chip.TWI0, bus_pins, twi::Frequency::K100);
    let uart = Uart::new(chip.UART0, pins, Parity::EXCLUDED, Baudrate::BAUD115200);
    // The HAL waits for a first byte to have left, but writes it while the UART is still off, and
    // QEMU drops that. A zero means nothing on this link.
    // SAFETY: nothing else is using the UART, and the register takes any byte.
    unsafe { (*hal::pac::UART0::ptr()).txd.write(|txd| txd.bits(0)) };
    (Serial::new(uart, chip.CLOCK, chip.TIMER0), SpareFlash::new(chip.NVMC), bus)
}
