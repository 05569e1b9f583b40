//! The learner on Cortex-M cores, under QEMU.

use plr_infer::format::crc32;
use plr_tests::command::succeeds;
use plr_tests::device::{or_fail, project};
use plr_tests::extent::cases;
use plr_train::device::Core;
use plr_train::unstable::{Build, OptLevel, Project};

use super::*;

fn build(project: &Project, core: Core, level: OptLevel) -> Build<'_> {
    project.build("plr-test-firmware", core, level).feature("learn")
}

#[test]
fn the_m0_and_m4_find_the_hosts_d_in_the_ram_of_a_microbit() {
    let data = readings(5, "abcdef", 0.5, 3);
    let (examples, folder) = (rows(&data), tempfile::tempdir().unwrap());
    let encode = |&(label, row): &(&str, &[f32])| {
        label.bytes().chain(row.iter().flat_map(|value| value.to_le_bytes())).collect::<Vec<_>>()
    };
    std::fs::write(
        folder.path().join("examples"),
        examples.iter().flat_map(encode).collect::<Vec<_>>(),
    )
    .unwrap();

    let learner = taught(examples.iter().rev().copied());
    let (model, state, work) = (learner.model(), saved(&learner), &mut [0; 64]);
    let last = model.classify_row(examples[29].1, work).unwrap();
    let d = classifier(&model).join("\n");
    let answers = format!("{d}\n{} {} {:?}\n", last.label(), last.confidence(), last.scores());
    let expected = format!("{answers}state {:08x}\n{answers}", crc32(&state[..state.len() - 4]));

    for (core, tick_mhz) in [(Core::M0, 16), (Core::M4, 25)] {
        let [elf] = or_fail(build(&project(), core, OptLevel::Speed).binaries(["learning"]));
        let output = succeeds(core.qemu(&elf).args(["-icount", "shift=4"]).current_dir(&folder));
        let (found, cost) = output.split_once("cost ").unwrap();
        assert_eq!(found, expected, "{core}");
        let cost: Vec<usize> =
            cost.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
        let [held, to_refit, to_save, learning, refitting] = cost[..] else { panic!("{output}") };
        let [learning, refitting] = [learning, refitting].map(|ticks| ticks * 1000 / 16 / tick_mhz);
        println!(
            "{core}: the learner has {held} bytes; RAM peaks at {to_refit} bytes, or {to_save} with a \
             saved state; a sample takes {learning} instructions and a refit {refitting}"
        );
        assert!(held < to_refit && to_refit < 9 * 1024 && to_save < 13 * 1024, "{cost:?}");
    }
}

#[test]
fn the_example_learns_a_plus_sign_alike_on_several_families_of_kernels() {
    let run = |core: Core| {
        let [elf] = or_fail(
            project().build("plr-learning", core, OptLevel::Speed).binaries(["plr-learning"]),
        );
        succeeds(&mut core.qemu(&elf))
    };
    let outputs = Vec::from_iter(cases(&[Core::M0, Core::M55], &[Core::M4]).into_iter().map(run));
    let answers = |picture: &str| -> String {
        outputs[0]
            .lines()
            .filter_map(|line| line.trim().strip_prefix(picture)?.chars().next())
            .collect()
    };
    assert_eq!(answers("one -> "), "1111", "{}", outputs[0]);
    let pluses: Vec<bool> = answers("plus -> ").chars().map(|label| label == '+').collect();
    assert_eq!(pluses, [false, true, false, true], "{}", outputs[0]);
    assert!(outputs.iter().all(|output| *output == outputs[0]), "{outputs:?}");
}

#[test]
fn the_learner_cannot_panic() {
    let usual = [(Core::M4, OptLevel::Speed), (Core::M0, OptLevel::Size)];
    for (core, level) in cases(&usual, &[(Core::M0, OptLevel::Speed)]) {
        let linked = build(&project(), core, level).binaries(["learning-no-panic"]);
        or_fail(linked.map_err(|error| format!("{core}, {level:?}: {error}")));
    }
    let twin =
        build(&project(), Core::M0, OptLevel::Size).feature("twin").binaries(["learning-no-panic"]);
    let message = twin.unwrap_err().to_string();
    assert!(message.contains("undefined symbol: something_can_panic"), "{message}");
}
