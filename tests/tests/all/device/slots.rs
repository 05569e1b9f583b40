//! Updates on a simulated flash.

use plr_infer::LoadedModel;
use plr_infer::link::{Refusal, Slots};
use plr_tests::device::noise;
use plr_tests::flash::{Cut, SimulatedFlash};
use plr_tests::shapes;

const STAMP: u32 = 7;
const FLASH_BYTES: usize = 8 * 1024;

fn model(seed: u64) -> Vec<u8> {
    shapes::file(shapes::small_edges(), 4, seed)
}

fn id(file: &[u8]) -> Option<u32> {
    Some(LoadedModel::load(file).unwrap().info().id())
}

fn push(flash: SimulatedFlash<'_>, file: &[u8]) -> Result<u32, Refusal> {
    let mut slots = Slots::new(flash, STAMP);
    let mut update = slots.update(file.len())?;
    file.chunks(77).try_for_each(|chunk| update.write(chunk))?;
    update.finish(1024)
}

/// The id of the model that the board starts with, whose CRC shows that it is whole.
fn after_reset(flash: &mut [u8]) -> Option<u32> {
    Slots::new(SimulatedFlash::new(flash), STAMP).model().map(|model| model.info().id())
}

#[test]
fn a_cut_at_any_write_or_erase_leaves_the_old_model_or_the_new() {
    // The flash starts with junk, and the later updates overwrite an older model.
    let (mut flash, mut old) = (noise(FLASH_BYTES, 0), None);
    for new in (0..4).map(model) {
        for cut in [Cut::Before, Cut::Halfway, Cut::Scattered, Cut::After] {
            let mut survivors = Vec::new();
            for operation in 0.. {
                let mut torn = flash.clone();
                if push(SimulatedFlash::failing(&mut torn, operation, cut), &new).is_ok() {
                    break;
                }
                survivors.push(after_reset(&mut torn));
                push(SimulatedFlash::new(&mut torn), &model(9)).unwrap();
                assert_eq!(after_reset(&mut torn), id(&model(9)), "{cut:?} at {operation}");
            }
            // Only the very last write switches, and only if it is complete.
            let last = survivors.pop().unwrap();
            assert_eq!(last, if matches!(cut, Cut::After) { id(&new) } else { old }, "{cut:?}");
            assert!(survivors.len() > new.len() / 32 && survivors.iter().all(|&id| id == old));
        }
        push(SimulatedFlash::new(&mut flash), &new).unwrap();
        old = id(&new);
        assert_eq!(after_reset(&mut flash), old);
    }
}

#[test]
fn a_bad_file_leaves_the_old_model() {
    let (mut flash, old, new) = (vec![0xFF; FLASH_BYTES], model(0), model(1));
    push(SimulatedFlash::new(&mut flash), &old).unwrap();
    let mut flipped = new.clone();
    flipped[1000] ^= 4;
    let mut hungry = plr_tests::random_model::pixels(100, 100, 1);
    (hungry.mean_width, hungry.mean_height, hungry.hidden) = (80, 80, 1);
    for (file, refusal) in [
        (flipped, Refusal::BadModel),
        (new[..new.len() - 1].to_vec(), Refusal::BadModel),
        ([&new[..], &[0]].concat(), Refusal::BadModel),
        (Vec::new(), Refusal::BadModel),
        (vec![0xFF; 500], Refusal::BadModel),
        (vec![0; FLASH_BYTES / 2], Refusal::NoSlot),
        (shapes::file(hungry, 2, 0), Refusal::NoRam),
    ] {
        assert_eq!(push(SimulatedFlash::new(&mut flash), &file), Err(refusal));
        assert_eq!(after_reset(&mut flash), id(&old));
    }
}

#[test]
fn a_model_that_decays_in_flash_gives_way_to_the_one_before() {
    let mut flash = vec![0xFF; FLASH_BYTES];
    (0..2).for_each(|seed| _ = push(SimulatedFlash::new(&mut flash), &model(seed)).unwrap());
    flash[FLASH_BYTES / 2 + 500] ^= 1;
    assert_eq!(after_reset(&mut flash), id(&model(0)));
}

#[test]
fn a_new_firmware_ignores_the_models_pushed_to_the_old_one() {
    let mut flash = vec![0xFF; FLASH_BYTES];
    push(SimulatedFlash::new(&mut flash), &model(0)).unwrap();
    assert!(Slots::new(SimulatedFlash::new(&mut flash), STAMP + 1).model().is_none());
}
