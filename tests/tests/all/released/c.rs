//! The C of docs/c.md, with the export lines that it gave.

use plr_infer::{Detector, LoadedModel};
use plr_tests::c_program::{Bench, Chip};
use plr_tests::command::checkout;
use plr_tests::extent::cases;
use plr_tests::movements::movement;
use plr_train::example::digits;
use plr_train::unstable::Samples;

const PARTS: &[u8] = include_bytes!("../../../../plr-infer/examples/digits.plr");
const MOVES: &[u8] = include_bytes!("../../../../plr-infer/examples/gestures.plr");

#[test]
fn the_c_examples_print_the_hosts_labels() {
    let digits = digits();
    let Samples::Pictures { pixels, .. } = digits.samples() else { panic!("not pictures") };
    let names = ["idle", "shake", "idle", "circle"].into_iter().zip(0..);
    let values = Vec::from_iter(names.flat_map(|(name, seed)| movement(name, 200, seed)));
    // C reads quarters from their decimals without rounding.
    let values = Vec::from_iter(values.iter().map(|value| (4.0 * value).round() / 4.0));

    let work = &mut [0; 4096];
    let [parts, moves] = [PARTS, MOVES].map(|file| LoadedModel::load(file).unwrap());
    let mut expected = format!("{}\n", parts.classify(&pixels[..64], work).unwrap().label());
    moves.stream(work).unwrap().listen(&mut Detector::new(), &values, |event| {
        expected += &format!("{}\n", event.label);
    });
    assert_eq!(expected, "0\nshake\ncircle\n");

    let softfp = (Chip::SOFTFP, "--cpu m4 --float-abi soft");
    for (chip, flags) in cases(&[softfp], &[(Chip::HARD, "--cpu m4"), (Chip::M0, "--cpu m0")]) {
        let mut bench = Bench::new(chip);
        bench.export("parts", PARTS, flags);
        bench.export("moves", MOVES, flags);
        bench.input("uint8_t PIXELS", &pixels[..64]);
        bench.input("float VALUES", &values);
        let program = bench.build(&checkout().join("tests/released/c.c"));
        assert_eq!(bench.run(&program), expected, "{flags}");
    }
}
