//! The application on a board. It uses no semihosting, so it runs with no debugger attached.

use defmt_rtt as _;
use plr_infer::LoadedModel;
use plr_infer::link::{Port, Server, Slots};

#[cfg(feature = "accelerometer")]
use crate::motion::{Accelerometer, Console};
use crate::{MODEL, board, digits};

const STAMP: u32 = match u32::from_str_radix(env!("STAMP"), 10) {
    Ok(stamp) => stamp,
    Err(_) => panic!("PLR_STAMP must be a whole number below 2^32"),
};

const _: () = assert!(
    MODEL.workspace_words() <= board::MEMORY_WORDS,
    "the model needs more RAM than this board has"
);

/// After so long without a request, the accelerometer has the serial port again.
#[cfg(feature = "accelerometer")]
const QUIET_MICROS: u32 = 2_000_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    // cortex-m-rt turns this into a `&'static mut`.
    static mut MEMORY: [u32; board::MEMORY_WORDS] = [0; board::MEMORY_WORDS];

    #[cfg(not(feature = "accelerometer"))]
    let (mut port, flash) = board::take();
    #[cfg(feature = "accelerometer")]
    let (mut port, flash, bus) = board::take();
    #[cfg(feature = "accelerometer")]
    let mut accelerometer = Accelerometer::start(bus, &mut port);
    let slots = Slots::new(flash, STAMP);
    classify_digits(&slots.model().unwrap_or(*MODEL), &mut port, MEMORY);
    let mut server = Server::new(board::NAME, port, slots, MODEL, MEMORY);
    loop {
        #[cfg(feature = "accelerometer")]
        if let Some(accelerometer) = &mut accelerometer {
            let (model, port, memory) = server.lend();
            accelerometer.run(&model, port, memory);
            port.give_up_after(QUIET_MICROS);
        }
        server.serve(|event| defmt::info!("{}", event));
    }
}

/// Not inlined, so that its stack is free again for the server.
#[inline(never)]
fn classify_digits(model: &LoadedModel<'_>, clock: &mut impl Port, work: &mut [u32]) {
    defmt::info!("{=str} runs model {=u32:08x}", board::NAME, model.info().id());
    for (truth, pixels) in &digits::all() {
        let start = clock.micros();
        let prediction = core::hint::black_box(model.classify_frame(&digits::FRAME, pixels, work));
        let micros = clock.micros().wrapping_sub(start);
        match prediction {
            Ok(answer) => defmt::info!("{=str} -> {} in {=u32} us", truth, answer, micros),
            Err(error) => return defmt::info!("the model is not for digits: {}", error),
        }
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    defmt::error!("panic; restarting");
    cortex_m::peripheral::SCB::sys_reset()
}
