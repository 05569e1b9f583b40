//! Learns the rows in the host's file `examples`, in the RAM of a micro:bit v1. Each is a label of
//! one letter and 128 f32. It prints D, the state, the last row's scores, and what all that took.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
#[allow(unsafe_code, reason = "it paints the stack and reads SysTick")]
mod firmware {
    use plr_infer::format::crc32;
    use plr_infer::{Learner, Model};
    use semihosting::fs::File;
    use semihosting::io::Read;
    use semihosting::{print, println};

    static MODEL: Model<128, 5> = plr_infer::include_model!("../../../golden/learning/factory.plr");
    type Sensors = Learner<'static, 32, 6>;

    const RAM_END: usize = 0x2000_4000;
    const PAINT: u32 = 0xC0DE_57AC;
    /// The control, reload and value registers.
    const SYSTICK: *mut u32 = 0xE000_E010_usize as _;

    fn ticks(job: impl FnOnce()) -> u32 {
        // SAFETY: SysTick's registers are at this address on every core.
        unsafe {
            SYSTICK.add(1).write_volatile(0xFF_FFFF);
            SYSTICK.add(2).write_volatile(0);
            SYSTICK.write_volatile(0b101);
            job();
            0xFF_FFFF - SYSTICK.add(2).read_volatile()
        }
    }

    /// The RAM from the statics' start to their end, and from the stack's deepest word up.
    fn peak_ram() -> usize {
        let mut lowest = cortex_m_rt::heap_start();
        // SAFETY: `main` painted from here on, and the stack in use ends the paint.
        while unsafe { lowest.read_volatile() } == PAINT {
            lowest = lowest.wrapping_add(1);
        }
        16 * 1024 - (lowest.addr() - cortex_m_rt::heap_start().addr())
    }

    #[inline(never)]
    fn print_answers(learner: &Sensors, row: &[f32], work: &mut [u32]) {
        let model = learner.model();
        let layers = model.info().layers();
        for output in 0..layers.outputs() {
            print!("{}:", layers.intercept(output));
            (0..32).for_each(|unit| print!(" {}", layers.classifier_entry(unit, output)));
            println!();
        }
        let answer = model.classify_row(row, work).unwrap();
        println!("{} {} {:?}", answer.label(), answer.confidence(), answer.scores());
        assert!(model.is_tuned());
    }

    #[inline(never)]
    fn save_and_restore(learner: &mut Sensors) {
        let mut page = [0xFF; Sensors::STATE_BYTES];
        let state = learner.save(&mut page).unwrap();
        println!("state {:08x}", crc32(&state[..state.len() - 4]));
        learner.reset();
        learner.restore(&page).unwrap();
    }

    #[inline(never)]
    fn run() {
        let mut learner = Sensors::new(MODEL.as_loaded()).unwrap();
        let (mut label, mut row, mut work) = ([0], [0.0; 128], [0; MODEL.workspace_words() + 1]);
        let (mut examples, mut learning) = (File::open(c"examples").unwrap(), 0);
        while examples.read_exact(&mut label).is_ok() {
            for value in &mut row {
                let mut bytes = [0; 4];
                examples.read_exact(&mut bytes).unwrap();
                *value = f32::from_le_bytes(bytes);
            }
            let label = str::from_utf8(&label).unwrap();
            learning = ticks(|| learner.learn_row(label, &row, &mut work).unwrap());
        }
        let (refitting, without_state) = (ticks(|| learner.refit().unwrap()), peak_ram());
        print_answers(&learner, &row, &mut work);
        save_and_restore(&mut learner);
        print_answers(&learner, &row, &mut work);
        let held = size_of::<Sensors>();
        println!("cost {held} {without_state} {} {learning} {refitting}", peak_ram());
    }

    #[cortex_m_rt::entry]
    fn main() -> ! {
        let mut word = cortex_m_rt::heap_start();
        while word.addr() < RAM_END - 256 {
            // SAFETY: nothing uses the RAM between the statics and this small frame.
            unsafe { word.write_volatile(PAINT) };
            word = word.wrapping_add(1);
        }
        run();
        semihosting::process::exit(0)
    }

    #[panic_handler]
    fn panic(info: &core::panic::PanicInfo) -> ! {
        semihosting::eprintln!("{info}");
        semihosting::process::exit(1)
    }
}

#[cfg(not(target_os = "none"))]
fn main() {}
