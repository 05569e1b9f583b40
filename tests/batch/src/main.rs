//! Runs each embedded model once on noise, in a function that a trace can find by its name.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
#[path = "../../firmware/src/panic_exits.rs"]
mod panic_exits;

#[cfg(target_os = "none")]
#[allow(unsafe_code, reason = "the functions need names")]
#[allow(unused, reason = "a build for linting has no models")]
mod firmware {
    use core::hint::black_box;

    static BYTES: [u8; 16_384] = {
        let (mut bytes, mut state, mut at) = ([0; _], 1_u32, 0);
        while at < bytes.len() {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            bytes[at] = (state >> 24) as u8;
            at += 1;
        }
        bytes
    };

    static VALUES: [f32; 3072] = {
        let (mut values, mut at) = ([0.0; _], 0);
        while at < values.len() {
            values[at] = BYTES[at] as f32 * 1.1;
            at += 1;
        }
        values
    };

    // SAFETY: any two bytes are a sample.
    static SAMPLES: [i16; 8192] = unsafe { core::mem::transmute(BYTES) };

    macro_rules! call {
        ($model:ident.window($sample:ident, $work:ident)) => {
            black_box(&$model.classify_window($sample, $work));
        };
        ($model:ident.$method:ident($sample:ident, $work:ident)) => {
            black_box(&$model.$method($sample));
        };
    }

    macro_rules! run {
        ($at:literal, $method:ident, $noise:ident: $value:ty, $inputs:literal, $classes:literal) => {{
            static MODEL: plr_infer::Model<$inputs, $classes> =
                plr_infer::include_model!(env!(concat!("PLR_BATCH_MODEL_", $at)));
            const WORDS: usize =
                if MODEL.info().input().stream().is_some() { MODEL.workspace_words() } else { 0 };

            #[unsafe(export_name = concat!("plr_classify_", $at))]
            #[inline(never)]
            extern "C" fn classify(sample: &[$value; $inputs], work: &mut [u32; WORDS]) {
                call!(MODEL.$method(sample, work));
            }

            /// Not inlined, so that only one workspace at a time lies on the stack.
            #[inline(never)]
            fn run() {
                let sample = $noise.first_chunk().expect("enough noise");
                classify(black_box(sample), black_box(&mut [0; WORDS]));
            }
            run();
        }};
    }

    #[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
    #[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
    fn main() -> ! {
        include!(concat!(env!("OUT_DIR"), "/calls.rs"));
        semihosting::process::exit(0)
    }
}

#[cfg(not(target_os = "none"))]
fn main() {}
