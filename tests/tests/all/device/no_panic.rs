//! The linker's proof that loading and classifying cannot panic.

use plr_tests::device::{or_fail, project};
use plr_tests::extent::cases;
use plr_tests::random_model::sensor;
use plr_tests::random_signal::RandomSignal;
use plr_tests::shapes;
use plr_train::device::Core;
use plr_train::unstable::OptLevel::{Size, Speed};
use plr_train::unstable::{Build, OptLevel, Project};

fn build(project: &Project, core: Core, level: OptLevel) -> Build<'_> {
    (project.build("plr-test-firmware", core, level))
        .model("PIXEL_MODEL", &shapes::file(shapes::plain(), 8, 0))
        .model("EDGE_MODEL", &shapes::file(shapes::small_edges(), 4, 0))
        .model("COLOUR_MODEL", &shapes::file(shapes::colour(), 2, 1))
        .model("SENSOR_MODEL", &shapes::file(sensor(13), 8, 1))
        .model("SIGNAL_MODEL", &RandomSignal::activities().file())
}

#[test]
fn loading_and_classifying_cannot_panic() {
    use Core::{M0, M3, M4, M55, Rv32};
    let usual = [(M0, Size), (M3, Speed), (M4, Speed), (M55, Size), (Rv32, Size)];
    let further = usual.map(|(core, level)| (core, if level == Size { Speed } else { Size }));
    for (core, level) in cases(&usual, &further) {
        let linked = build(&project(), core, level).binaries(["no-panic"]);
        or_fail(linked.map_err(|error| format!("{core}, {level:?}: {error}")));
    }
}

#[test]
fn a_twin_that_can_panic_does_not_link() {
    for level in cases(&[Size], &[Speed]) {
        let linked = build(&project(), Core::M0, level).feature("twin").binaries(["no-panic"]);
        let message = linked.unwrap_err().to_string();
        assert!(message.contains("undefined symbol: something_can_panic"), "{message}");
    }
}
