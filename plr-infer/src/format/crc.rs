//! CRC-32 as in zlib, usable at compile time.

const POLYNOMIAL: u32 = 0xEDB8_8320;

/// A table by nibble takes 64 bytes of flash, where one by byte takes 1,024.
const TABLE: &[u32; 16] = &{
    let mut table = [0; 16];
    let mut nibble = 0;
    while nibble < 16 {
        let mut crc = nibble as u32;
        let mut bit = 0;
        while bit < 4 {
            crc = (crc >> 1) ^ ((crc & 1) * POLYNOMIAL);
            bit += 1;
        }
        table[nibble] = crc;
        nibble += 1;
    }
    table
};

/// The CRC-32 of `bytes`.
pub const fn crc32(mut bytes: &[u8]) -> u32 {
    let mut crc = u32::MAX;
    while let [byte, rest @ ..] = bytes {
        crc ^= *byte as u32;
        crc = (crc >> 4) ^ TABLE[(crc & 15) as usize];
        crc = (crc >> 4) ^ TABLE[(crc & 15) as usize];
        bytes = rest;
    }
    !crc
}

#[cfg(test)]
mod tests {
    #[test]
    fn gives_the_standard_check_value() {
        assert_eq!(super::crc32(b"123456789"), 0xCBF4_3926);
    }
}
