//! Keeps the nRF52833's debug port open, so that the board can be flashed again and show its log.
//!
//! From build code B on, the chip locks the port at reset unless both a word of its UICR and the
//! firmware opt out. A product that must protect its flash leaves this out.

use super::chosen::hal::pac::NVMC;
use super::spare_flash::Controller;

/// FICR.INFO.VARIANT, four letters of which the third is the build code.
const VARIANT: *const u32 = 0x1000_0104 as _;
const UICR_APPROTECT: *const u32 = 0x1000_1208 as _;
const APPROTECT_DISABLE: *mut u32 = 0x4000_0558 as _;
const OPEN: u32 = 0x5A;
const ERASED: u32 = u32::MAX;

pub fn keep_open(nvmc: &mut NVMC) {
    // SAFETY: every nRF52833 has both words.
    let (variant, stored) = unsafe { (VARIANT.read_volatile(), UICR_APPROTECT.read_volatile()) };
    // On an earlier chip, the word that opts out would lock the port.
    if !(b'B'..=b'Z').contains(&variant.to_be_bytes()[2]) {
        return;
    }
    if stored == ERASED {
        // This controller's writes cannot fail.
        nvmc.write_word(UICR_APPROTECT.addr(), OPEN.to_ne_bytes()).ok();
    }
    // SAFETY: these build codes have the register. A lock that the UICR asks for stays.
    unsafe { APPROTECT_DISABLE.write_volatile(UICR_APPROTECT.read_volatile()) };
}
