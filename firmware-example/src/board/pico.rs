//! The Raspberry Pi Pico: an RP2040 at 125 MHz, with UART0 sending on GP0 and receiving on GP1.
//! It takes no pushed models, since its flash cannot be written while code runs from it.

use plr_infer::link::{BAUD, MappedFlash, NoFlash, Port};
use rp2040_hal::fugit::RateExtU32;
use rp2040_hal::uart::{DataBits, Enabled, StopBits, UartConfig, UartPeripheral, ValidUartPinout};
use rp2040_hal::{Clock, Sio, Timer, Watchdog, clocks, gpio, pac};

pub const NAME: &str = "pico";
pub const MEMORY_WORDS: usize = 192 * 1024 / 4;
const CRYSTAL_HZ: u32 = 12_000_000;

/// What the boot ROM runs first, to set up the flash chip.
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

struct Serial<P: ValidUartPinout<pac::UART0>> {
    uart: UartPeripheral<Enabled, pac::UART0, P>,
    timer: Timer,
}

pub fn take() -> (impl Port, impl MappedFlash) {
    let mut chip = defmt::unwrap!(pac::Peripherals::take());
    let resets = &mut chip.RESETS;
    let clocks = clocks::init_clocks_and_plls(
        CRYSTAL_HZ,
        chip.XOSC,
        chip.CLOCKS,
        chip.PLL_SYS,
        chip.PLL_USB,
        resets,
        &mut Watchdog::new(chip.WATCHDOG),
    );
    let clocks = defmt::unwrap!(clocks.ok());
    let bank = Sio::new(chip.SIO).gpio_bank0;
    let pins = gpio::Pins::new(chip.IO_BANK0, chip.PADS_BANK0, bank, resets);
    let pins = (pins.gpio0.into_function(), pins.gpio1.into_function());
    let line = UartConfig::new(BAUD.Hz(), DataBits::Eight, None, StopBits::One);
    let uart = UartPeripheral::new(chip.UART0, pins, resets);
    let uart = defmt::unwrap!(uart.enable(line, clocks.peripheral_clock.freq()).ok());
    (Serial { uart, timer: Timer::new(chip.TIMER, resets, &clocks) }, NoFlash)
}

impl<P: ValidUartPinout<pac::UART0>> Port for Serial<P> {
    fn read(&mut self) -> Option<u8> {
        let mut byte = [0];
        self.uart.read_full_blocking(&mut byte).ok();
        Some(byte[0])
    }

    fn write(&mut self, bytes: &[u8]) {
        self.uart.write_full_blocking(bytes);
    }

    fn micros(&mut self) -> u32 {
        self.timer.get_counter_low()
    }
}
