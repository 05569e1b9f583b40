//! The micro:bit's own accelerometer. Its readings go to the serial port, for `plr-train record`,
//! and through the model if that takes three axes. Nothing here knows the chip that it runs on.

use core::fmt::{self, Write as _};

use embedded_hal::delay::DelayNs;
use embedded_hal::i2c::I2c;
use lsm303agr::interface::I2cInterface;
use lsm303agr::mode::MagOneShot;
use lsm303agr::{AccelMode, AccelOutputDataRate, AccelScale, Lsm303agr};
use plr_infer::link::Port;
use plr_infer::{Detector, LoadedModel};

/// Readings a second, unless the model was trained on another rate.
const USUAL_RATE: f32 = 50.0;
/// A line takes 4 ms at the link's speed.
const HIGHEST_RATE: f32 = 200.0;
/// A model that is too slow for the board must not fall ever further behind.
const MOST_REPEATS: u32 = 8;
/// The sensor does not answer for 6.4 ms after power-up.
const BOOT_MILLIS: u32 = 10;

/// A serial port that need not wait for ever.
pub trait Console: Port {
    /// Whether [`Port::read`] would return at once.
    fn has_byte(&mut self) -> bool;

    /// Makes [`Port::read`] give up after so long a silence, which ends `Server::serve`.
    fn give_up_after(&mut self, micros: u32);
}

/// An LSM303AGR that is measuring, up to 4 g.
pub struct Accelerometer<I>(Lsm303agr<I2cInterface<I>, MagOneShot>);

impl<I: I2c> Accelerometer<I> {
    /// Starts the sensor, if the bus has one. The micro:bit v1.3 has another chip.
    pub fn start(bus: I, clock: &mut impl Port) -> Option<Self> {
        Delay(clock).delay_ms(BOOT_MILLIS);
        let mut sensor = Lsm303agr::new_with_i2c(bus);
        if !sensor.accelerometer_id().ok()?.is_correct() {
            return None;
        }
        sensor.init().ok()?;
        sensor.set_accel_scale(AccelScale::G4).ok()?;
        // The sensor's own clock is some percent off, so it runs fast and the crystal sets the pace.
        let (mode, rate) = (AccelMode::HighResolution, AccelOutputDataRate::Hz400);
        sensor.set_accel_mode_and_odr(&mut Delay(clock), mode, rate).ok()?;
        Some(Self(sensor))
    }

    /// Prints readings in g, and events as comments, until the host sends a byte.
    pub fn run(&mut self, model: &LoadedModel<'_>, port: &mut impl Console, work: &mut [u32]) {
        let info = model.info();
        let rate = info.timing().map(|it| if it.rate > 0.0 { it.rate } else { USUAL_RATE });
        let rate = rate.filter(|&rate| info.channels() == Some(3) && rate <= HIGHEST_RATE);
        let mut stream = rate.and_then(|_| model.stream(work).ok());
        let mut detector = Detector::new();
        // What `record` gets, and so its models, has the chip's own axes.
        let y_sign = if info.has_microbit_axes() { -1 } else { 1 };
        let period = (1e6 / rate.unwrap_or(USUAL_RATE)) as u32;
        let mut last = port.micros();
        let mut elapsed = 0;
        while !port.has_byte() {
            let periods = port.micros().wrapping_sub(last) / period;
            if periods == 0 {
                continue;
            }
            last = last.wrapping_add(periods * period);
            elapsed += u64::from(periods * period);
            let Some([x, y, z]) = self.read() else {
                stream.iter_mut().for_each(|stream| stream.reset());
                detector.reset();
                continue;
            };
            let reading = [x, y_sign * y, z];
            let [time, x, y, z] = [elapsed as i64, x.into(), y.into(), z.into()].map(Thousandths);
            writeln!(Text(port), "time_ms:{time},x:{x},y:{y},z:{z}").ok();
            let Some(stream) = &mut stream else { continue };
            // A reading stands in for those that a slow prediction has cost, so that time holds.
            for _ in 0..periods.min(MOST_REPEATS) {
                stream.push(&reading.map(|milli| milli as f32 / 1000.0), |prediction| {
                    if let Some(event) = detector.update(&prediction) {
                        writeln!(Text(port), "# {} {}%", event.label, event.confidence).ok();
                    }
                });
            }
        }
    }

    /// The latest reading, in thousandths of g.
    fn read(&mut self) -> Option<[i32; 3]> {
        Some(self.0.acceleration().ok()?.xyz_mg().into())
    }
}

/// Prints as a decimal fraction, without the code that floats would need.
struct Thousandths(i64);

impl fmt::Display for Thousandths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let size = self.0.unsigned_abs();
        write!(f, "{sign}{}.{:03}", size / 1000, size % 1000)
    }
}

struct Text<'a, P>(&'a mut P);

impl<P: Port> fmt::Write for Text<'_, P> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

struct Delay<'a, P>(&'a mut P);

impl<P: Port> DelayNs for Delay<'_, P> {
    fn delay_ns(&mut self, ns: u32) {
        let start = self.0.micros();
        while self.0.micros().wrapping_sub(start) <= ns.div_ceil(1000) {}
    }
}
