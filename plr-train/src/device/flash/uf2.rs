//! Microsoft's UF2 format: blocks of 512 bytes, each with a page of flash and its address.

pub(super) const RP2040: u32 = 0xE48B_FF56;

const START: [u32; 2] = [0x0A32_4655, 0x9E5D_5157];
const END: u32 = 0x0AB1_6F30;
const HAS_FAMILY: u32 = 0x2000;
const PAGE: usize = 256;

/// The file that puts `bytes` at `address` of a chip of `family`.
pub(super) fn encode(family: u32, address: u32, bytes: &[u8]) -> Vec<u8> {
    let blocks = bytes.len().div_ceil(PAGE) as u32;
    let block = |(page, number): (&[u8], u32)| {
        let at = address + number * PAGE as u32;
        let header = [START[0], START[1], HAS_FAMILY, at, PAGE as u32, number, blocks, family];
        let mut block = [0; 512];
        block[..32].copy_from_slice(header.map(u32::to_le_bytes).as_flattened());
        block[32..][..page.len()].copy_from_slice(page);
        block[508..].copy_from_slice(&END.to_le_bytes());
        block
    };
    bytes.chunks(PAGE).zip(0..).flat_map(block).collect()
}
