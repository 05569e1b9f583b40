//! The tables that need no data. They come from random models, and noise as input.

use plr_infer::format::Fields;
use plr_infer::link::wire::FORMATS;
use plr_tests::device::{embedding, loading, noise, run_and_compare};
use plr_tests::peers::{self, cmsis_nn};
use plr_tests::random_model::{RandomModel, pixels, sensor};
use plr_tests::trace::Trace;
use plr_tests::{batch, varied};
use plr_train::device::Core;
use plr_train::unstable::cost::{self, FITTED};
use plr_train::unstable::{Entry, OptLevel, Picture, Sample};

use crate::markdown::{number, speed_up, table};

const BY_FAMILY: &str = "M0 | M3 | M4 | M55";
/// Those, and RISC-V.
const ALL_FAMILIES: [Core; 5] = [Core::M0, Core::M3, Core::M4, Core::M55, Core::Rv32];
const UNSEEN_SHAPES: usize = 4 * varied::KINDS;

/// One core's traces of the peers' shapes and then of [`front_ends`].
struct Measured {
    core: Core,
    fast: Vec<Trace>,
    small: Vec<Trace>,
}

/// The tables that share the traces of the peers' shapes and of the front ends.
pub fn kernels() -> [String; 5] {
    let shapes: Vec<_> =
        peers::shapes().into_iter().chain(front_ends().into_iter().map(|(_, f)| f)).collect();
    let measure = |&core: &Core| {
        let [fast, small] =
            [OptLevel::Speed, OptLevel::Size].map(|level| batch::measure(core, level, &shapes));
        Measured { core, fast, small }
    };
    let measured: Vec<Measured> = Core::ALL.iter().map(measure).collect();
    let (risc_v, cortex_m) = measured.split_last().expect("RISC-V comes last");
    [
        eight_bits(cortex_m),
        few_bits(cortex_m),
        without_peer(risc_v),
        whole_inferences(&measured),
        opt_level(&measured),
    ]
}

fn name(core: Core) -> String {
    core.name().to_uppercase()
}

fn optional(value: Option<u64>) -> String {
    value.map(number).unwrap_or_default()
}

fn front_ends() -> Vec<(String, Fields<'static>)> {
    let edges = peers::edge_shapes().map(|fields| {
        let (side, hidden) = (fields.edge_width, fields.hidden);
        let normalized = if fields.normalize == 1 { ", normalized" } else { "" };
        (format!("28 × 28, {side} × {side} × 8 edges{normalized}, r = {hidden}, 2 bits"), fields)
    });
    let resized = [(28, 14), (28, 12), (96, 16)].map(|(from, to)| {
        let mut fields = pixels(to, to, 1);
        (fields.source_width, fields.source_height, fields.hidden, fields.bits) =
            (from, from, 41, 4);
        (format!("{from} × {from} resized to {to} × {to}, r = 41, 4 bits"), fields)
    });
    let row = ("A sensor row of 32 `f32`, r = 16, 8 bits".to_owned(), sensor(32));
    edges.into_iter().chain(resized).chain([row]).collect()
}

fn eight_bits(measured: &[Measured]) -> String {
    let rows = measured.iter().flat_map(|Measured { core, fast, .. }| {
        let peer = cmsis_nn(*core);
        peers::NAMES.iter().zip(fast).enumerate().map(move |(at, (shape, ours))| {
            let (instructions, cycles) = (peer.instructions[at], peer.cycles.map(|all| all[at]));
            vec![
                name(*core),
                (*shape).to_owned(),
                number(ours.instructions),
                number(instructions),
                speed_up(instructions, ours.instructions),
                optional(ours.cycles),
                optional(cycles),
                cycles.zip(ours.cycles).map(|(them, us)| speed_up(them, us)).unwrap_or_default(),
            ]
        })
    });
    table("Core | Shape | Instructions | CMSIS-NN | Speed-up | Cycles | CMSIS-NN | Speed-up", rows)
}

fn few_bits(measured: &[Measured]) -> String {
    let rows = measured.iter().map(|Measured { core, fast, .. }| {
        let [four, two] = [&fast[3], &fast[4]];
        let figures = [
            Some(four.instructions),
            cmsis_nn(*core).four_bits,
            Some(two.instructions),
            four.cycles,
            two.cycles,
        ];
        [name(*core)].into_iter().chain(figures.map(optional)).collect()
    });
    table(
        "Core | Instructions, 4 bits | CMSIS-NN, 4 bits | Instructions, 2 bits | Cycles, 4 bits | \
         Cycles, 2 bits",
        rows,
    )
}

fn without_peer(measured: &Measured) -> String {
    let counts = measured.fast[..peers::shapes().len()].iter().map(|it| number(it.instructions));
    let header = format!("{} | 4 bits | 2 bits", peers::NAMES.join(" | "));
    table(&format!("Core | {header}"), [[name(measured.core)].into_iter().chain(counts).collect()])
}

fn whole_inferences(measured: &[Measured]) -> String {
    let rows = front_ends().into_iter().enumerate().map(|(at, (model, _))| {
        let families = measured.iter().filter(|measured| ALL_FAMILIES.contains(&measured.core));
        let cells = families.map(|measured| {
            let trace = &measured.fast[peers::shapes().len() + at];
            let cycles = trace.cycles.map(|cycles| format!(" ({})", number(cycles)));
            number(trace.instructions) + &cycles.unwrap_or_default()
        });
        [model].into_iter().chain(cells).collect()
    });
    table(&format!("Model | {BY_FAMILY} | RV32"), rows)
}

fn opt_level(measured: &[Measured]) -> String {
    let worst = |Measured { fast, small, .. }: &Measured| {
        let ratios =
            small.iter().zip(fast).map(|(s, f)| s.instructions as f64 / f.instructions as f64);
        format!("{:+.1}%", 100.0 * (ratios.fold(0.0, f64::max) - 1.0))
    };
    let cores: Vec<String> = measured.iter().map(|measured| name(measured.core)).collect();
    table(&cores.join(" | "), [measured.iter().map(worst).collect()])
}

pub fn footprints() -> String {
    let plain = (format!("{}, 8 bits", peers::NAMES[0]), peers::shapes()[0]);
    let picture = [Sample::Bytes(noise(28 * 28, 1).into())];
    let rows = [plain].into_iter().chain(front_ends().drain(1..4)).collect::<Vec<_>>();
    let rows = rows.into_iter().map(|(model, fields)| {
        let file = RandomModel::new(fields, 1).file();
        let cells = FITTED.map(|core| {
            let harness = embedding(core, &file, Entry::Bytes);
            let ram = run_and_compare(&harness, &file, &picture)[0].ram_bytes;
            format!("{} / {}", number(harness.code_bytes() as u64), number(ram as u64))
        });
        [model].into_iter().chain(cells).collect()
    });
    table(&format!("Model | {BY_FAMILY}"), rows)
}

pub fn frames() -> String {
    let model = RandomModel::new(peers::edge_shapes()[1], 1);
    let rows = FORMATS.map(|format| {
        let frame = [Picture::new(format, 320, 240, noise(format.row_bytes(320) * 240, 1)).into()];
        let cells = FITTED.map(|core| {
            let harness = loading(core, &model.file_in(core.order()));
            number(run_and_compare(&harness, &model.file(), &frame)[0].instructions)
        });
        [format!("`{format:?}`")].into_iter().chain(cells).collect()
    });
    table(&format!("Format | {BY_FAMILY}"), rows)
}

pub fn cost_errors() -> String {
    let shapes = varied::shapes(UNSEEN_SHAPES, 2);
    let errors = ALL_FAMILIES.map(|core| {
        let traces = batch::measure(core, OptLevel::Speed, &shapes);
        let errors = shapes.iter().zip(traces).map(|(fields, trace)| {
            let error = cost::instructions(core, fields).abs_diff(trace.instructions);
            100.0 * error as f64 / trace.instructions as f64
        });
        let (sum, worst) = errors.fold((0.0, 0.0), |(sum, worst), e| (sum + e, e.max(worst)));
        format!("{:.1}% / {worst:.1}%", sum / UNSEEN_SHAPES as f64)
    });
    let row =
        [format!("Mean / worst error on {UNSEEN_SHAPES} other shapes")].into_iter().chain(errors);
    table(&format!("Cost model | {BY_FAMILY} | RV32"), [row.collect()])
}
