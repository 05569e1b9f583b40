//! Single picture files.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageBuffer, ImageFormat, Luma, RgbImage, RgbaImage};
use plr_train::unstable::{Samples, Shape, read_any};

use crate::{Scratch, assert_refused, outcome, plain};

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn flat(width: u32, height: u32, grey: u8) -> Vec<u8> {
    encoded(GrayImage::from_pixel(width, height, Luma([grey])), ImageFormat::Png)
}

pub fn primaries(format: ImageFormat) -> Vec<u8> {
    encoded(RgbImage::from_raw(3, 1, vec![255, 0, 0, 0, 255, 0, 0, 0, 255]).unwrap(), format)
}

/// A PNG of one row, of a kind that the encoder does not write.
pub fn png(
    width: u32,
    height: u32,
    [depth, colour]: [u8; 2],
    chunks: &[(&str, &[u8])],
    row: &[u8],
) -> Vec<u8> {
    let header =
        [&width.to_be_bytes()[..], &height.to_be_bytes(), &[depth, colour, 0, 0, 0]].concat();
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, &[&[0], row].concat()).unwrap();
    let packed = packer.finish().unwrap();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in
        [&[("IHDR", &header[..])], chunks, &[("IDAT", &packed), ("IEND", &[])]].concat()
    {
        let (body, mut crc) = ([name.as_bytes(), data].concat(), flate2::Crc::new());
        crc.update(&body);
        file.extend(
            [&(data.len() as u32).to_be_bytes(), &body[..], &crc.sum().to_be_bytes()].concat(),
        );
    }
    file
}

#[test]
fn transparency_lies_on_white() {
    let picture = RgbaImage::from_raw(3, 1, vec![0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 51]).unwrap();
    assert_eq!(outcome(encoded(picture, ImageFormat::Png), &plain()).unwrap(), ",0,255,204");
    let palette: [(&str, &[u8]); 2] = [("PLTE", &[0, 0, 0, 255, 0, 0]), ("tRNS", &[0])];
    assert_eq!(outcome(png(2, 1, [1, 3], &palette, &[0x40]), &plain()).unwrap(), ",255,76");
}

#[test]
fn grey_follows_rec_601_in_every_format() {
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Pnm] {
        assert_eq!(outcome(primaries(format), &plain()).unwrap(), ",76,150,29");
    }
}

#[test]
fn every_depth_is_scaled_to_a_byte() {
    let deep = ImageBuffer::<Luma<u16>, _>::from_raw(3, 1, vec![0, 32_896, 65_535]).unwrap();
    for (file, pixels) in [
        (encoded(deep, ImageFormat::Png), ",0,128,255"),
        (png(4, 1, [2, 0], &[], &[0b0001_1011]), ",0,85,170,255"),
        (b"P1\n# ink is 1\n2 1\n1 0\n".to_vec(), ",0,255"),
        (b"P2 3 1 15 0 5 15\n".to_vec(), ",0,85,255"),
        (b"P5 2 1 1023\n\x00\x00\x03\xff".to_vec(), ",0,255"),
    ] {
        assert_eq!(outcome(file, &plain()).as_deref(), Ok(pixels));
    }
}

pub fn half_white_jpeg() -> Vec<u8> {
    encoded(
        GrayImage::from_fn(16, 8, |x, _| Luma([if x < 8 { 255 } else { 0 }])),
        ImageFormat::Jpeg,
    )
}

#[test]
fn exif_turns_the_picture_and_the_ending_is_not_trusted() {
    let turn_right =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut file = half_white_jpeg();
    file.splice(2..2, *turn_right);
    let scratch = Scratch::new();
    let data = read_any(&scratch.write("photo.png", file), &plain()).unwrap().data;
    let Samples::Pictures { shape, pixels, .. } = data.samples() else { unreachable!() };
    assert_eq!((shape.width, shape.height), (8, 16));
    assert!(
        pixels[..64].iter().all(|&grey| grey > 250) && pixels[64..].iter().all(|&grey| grey < 5)
    );
}

#[test]
fn cmyk_inks_become_light() {
    // One flat block of magenta and yellow ink, stored inverted as Adobe's programs do.
    let one_code =
        |table: u8, symbol: u8| [&[0xff, 0xc4, 0, 20, table, 1][..], &[0; 15], &[symbol]].concat();
    let file = [
        &b"\xff\xd8\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\0\xff\xdb\0\x43\0"[..],
        &[8; 64],
        b"\xff\xc0\0\x14\x08\0\x01\0\x01\x04\x01\x11\0\x02\x11\0\x03\x11\0\x04\x11\0",
        &one_code(0x00, 7),
        &one_code(0x10, 0),
        b"\xff\xda\0\x0e\x04\x01\0\x02\0\x03\0\x04\0\0\x3f\0\x7f\0\0\x0f\xef\xff\xd9",
    ];
    assert_eq!(outcome(file.concat(), &plain().colour(true)).unwrap(), ",255,1,1");
}

#[test]
fn a_cut_jpeg_is_not_filled_with_grey() {
    let file = half_white_jpeg();
    assert_refused(outcome(&file[..file.len() - 4], &plain()), "cut short");
}

#[test]
fn large_pictures_shrink_and_keep_their_original() {
    let scratch = Scratch::new();
    let grey = |(width, height)| Shape { width, height, channels: 1 };
    for (size, held, raw) in [
        ((48, 48), (48, 48), (48, 48)),
        ((92, 112), (46, 56), (92, 112)),
        ((101, 101), (48, 48), (101, 101)),
        ((640, 480), (55, 42), (55, 42)),
        ((1000, 4), (250, 1), (1000, 4)),
    ] {
        let data = read_any(&scratch.write("p", flat(size.0 as u32, size.1 as u32, 77)), &plain())
            .unwrap()
            .data;
        let Samples::Pictures { shape, source, pixels, .. } = data.samples() else {
            unreachable!()
        };
        assert_eq!((*shape, *source), (grey(held), grey(raw)));
        assert!(pixels.iter().all(|&pixel| pixel == 77));
        assert_eq!(data.original(0).unwrap(), (grey(size), vec![77; size.0 * size.1]));
    }
}

#[test]
fn a_checkerboard_shrinks_to_its_mean() {
    let board = GrayImage::from_fn(4, 4, |x, y| Luma([255 * ((x + y) % 2) as u8]));
    let scratch = Scratch::new();
    let loaded =
        read_any(&scratch.write("p", encoded(board, ImageFormat::Png)), &plain().resize(2, 2));
    assert!(
        matches!(loaded.unwrap().data.samples(), Samples::Pictures { pixels, .. } if *pixels == [128; 4])
    );
}

#[test]
fn colour_is_kept_only_where_there_is_some() {
    let colour = plain().colour(true);
    assert_eq!(outcome(primaries(ImageFormat::Png), &colour).unwrap(), ",255,0,0,0,255,0,0,0,255");
    let grey = RgbImage::from_raw(1, 1, vec![9; 3]).unwrap();
    assert_eq!(outcome(encoded(grey, ImageFormat::Png), &colour).unwrap(), ",9");
}
