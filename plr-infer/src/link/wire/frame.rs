//! A frame is a zero, then in COBS a number, a message and their CRC-32, and another zero.
//! The first zero ends whatever a torn frame or noise left behind.

use serde::{Deserialize, Serialize};

use crate::format::crc::crc32;
use crate::link::wire::messages::CHUNK;

/// A chunk, and room for the number, the other fields and the CRC.
const MAX_CONTENTS: usize = CHUNK + 40;
const MAX_FRAME: usize = cobs::max_encoding_length(MAX_CONTENTS) + 2;

/// A frame that is ready for the line.
pub type Encoded = heapless::Vec<u8, MAX_FRAME>;

/// Frames a message, unless it is too long.
pub fn encode(number: u32, message: &impl Serialize) -> Option<Encoded> {
    let mut contents = [0; MAX_CONTENTS];
    let length = postcard::to_slice(&(number, message), &mut contents).ok()?.len();
    let contents = contents.get_mut(..length + 4)?;
    let (covered, crc) = contents.split_last_chunk_mut()?;
    *crc = crc32(covered).to_le_bytes();
    let mut frame = Encoded::from_array([0; MAX_FRAME]);
    let length = cobs::try_encode(contents, frame.get_mut(1..MAX_FRAME - 1)?).ok()?;
    frame.truncate(length + 2);
    Some(frame)
}

/// Finds whole frames in the bytes from a line.
#[derive(Debug, Default)]
pub struct Receiver {
    bytes: heapless::Vec<u8, MAX_FRAME>,
    /// `bytes` holds the decoded contents of a checked frame.
    whole: bool,
}

impl Receiver {
    /// Takes a byte. If that ends a frame whose CRC holds, it returns the frame's number.
    pub fn push(&mut self, byte: u8) -> Option<u32> {
        if core::mem::take(&mut self.whole) {
            self.bytes.clear();
        }
        if byte != 0 {
            // A frame that is too long loses its end, and so fails its CRC.
            self.bytes.push(byte).ok();
            return None;
        }
        let length = self.checked_length();
        self.whole = length.is_some();
        self.bytes.truncate(length.unwrap_or(0));
        postcard::from_bytes(&self.bytes).ok()
    }

    /// The message of the frame that has just ended, if it is a `T`.
    pub fn message<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        let (_, message): (u32, T) = postcard::from_bytes(&self.bytes).ok()?;
        self.whole.then_some(message)
    }

    fn checked_length(&mut self) -> Option<usize> {
        let length = cobs::decode_in_place(&mut self.bytes).ok()?;
        let (covered, crc) = self.bytes.get(..length)?.split_last_chunk()?;
        (crc32(covered) == u32::from_le_bytes(*crc)).then_some(covered.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::link::wire::messages::{Reply, Request, Summary};

    fn receive(receiver: &mut Receiver, bytes: &[u8]) -> Option<u32> {
        bytes.iter().fold(None, |_, &byte| receiver.push(byte))
    }

    #[test]
    fn a_frame_has_these_bytes() {
        // The CRC is zlib's, of 07 03 02 00 09.
        let frame = [0, 4, 7, 3, 2, 6, 9, 0x29, 0xE8, 0xEF, 0x1C, 0];
        assert_eq!(encode(7, &Request::Data(&[0, 9])).unwrap(), frame);
    }

    #[test]
    fn the_longest_message_fits() {
        let most = u32::MAX;
        let summary = Summary {
            classes: most,
            class: most,
            confidence: 100,
            novelty: 255,
            verdict: 2,
            micros: most,
        };
        let reply = Reply::Answer(summary, &[0xFF; CHUNK]);
        let mut receiver = Receiver::default();
        assert_eq!(receive(&mut receiver, &encode(most, &reply).unwrap()), Some(most));
        assert_eq!(receiver.message(), Some(reply));
    }

    #[test]
    fn no_flipped_bit_or_cut_goes_unseen() {
        let frame = encode(7, &Request::Data(b"\0some\0data")).unwrap();
        for bit in 8..8 * (frame.len() - 1) {
            let mut flipped = frame.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(receive(&mut Receiver::default(), &flipped), None, "bit {bit}");
        }
        for length in 0..frame.len() - 1 {
            let mut receiver = Receiver::default();
            receive(&mut receiver, &frame[..length]);
            assert_eq!(receiver.push(0), None, "{length} bytes");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_frame_arrives_after_any_noise(
            noise in prop::collection::vec(any::<u8>(), 0..900),
            data in prop::collection::vec(any::<u8>(), 0..=CHUNK),
            number: u32,
        ) {
            let mut receiver = Receiver::default();
            receive(&mut receiver, &noise);
            let frame = encode(number, &Request::Data(&data)).unwrap();
            prop_assert_eq!(receive(&mut receiver, &frame), Some(number));
            prop_assert_eq!(receiver.message(), Some(Request::Data(&data)));
        }
    }
}
