//! Classifies camera frames, whole or row by row.

use core::ffi::c_int;

use plr_infer::{Frame, FrameRows, PixelFormat};

use crate::answer::{self, Answer};
use crate::model::MODEL;
use crate::pointers::{In, Out};
use crate::status::{Error, status};
use crate::storage::{Kind, Storage};

/// The header's `_format`. Only what a firmware names of these links its loops.
#[repr(transparent)]
pub struct Format(fn(width: usize, height: usize) -> Frame);

macro_rules! formats {
    ($($name:ident: $format:ident,)*) => {$(
        #[unsafe(no_mangle)]
        static $name: Format = Format(|width, height| Frame::new(PixelFormat::$format, width, height));
    )*};
}

formats! {
    plr_c_format_grey: Grey,
    plr_c_format_rgb565: Rgb565,
    plr_c_format_rgb565_be: Rgb565BigEndian,
    plr_c_format_rgb888: Rgb888,
    plr_c_format_yuv422: Yuv422,
    plr_c_format_uyvy: Uyvy,
    plr_c_format_bgr888: Bgr888,
}

/// The header's `_frame`.
#[repr(C)]
pub struct Layout {
    format: In<'static, Format>,
    width: usize,
    height: usize,
    stride: usize,
    left: usize,
    top: usize,
    crop_width: usize,
    crop_height: usize,
}

impl Layout {
    /// Zeros stand for rows with no padding, and for a crop that reaches the frame's edge.
    #[inline(always)]
    pub fn frame(&self) -> Result<Frame, Error> {
        let or = |given, default| if given == 0 { default } else { given };
        let width = or(self.crop_width, self.width.wrapping_sub(self.left));
        let height = or(self.crop_height, self.height.wrapping_sub(self.top));
        let frame = self.format.one()?.0(self.width, self.height);
        let frame = if self.stride == 0 { frame } else { frame.with_stride(self.stride) };
        Ok(frame.with_crop(self.left, self.top, width, height))
    }
}

struct Camera {
    /// The frame that is arriving. It borrows `work`.
    rows: Option<FrameRows<'static>>,
    work: [u32; MODEL.workspace_words()],
}

impl Kind for Camera {
    const TAG: u32 = u32::from_le_bytes(*b"fram");
}

#[inline(always)]
fn arriving(storage: Storage<'_, Camera>) -> Result<&mut Option<FrameRows<'static>>, Error> {
    // SAFETY: the state is whole, and this leaves `work` to the rows.
    Ok(unsafe { &mut (*storage.state()?).rows })
}

#[unsafe(no_mangle)]
static PLR_FRAME_BYTES: usize = Storage::<Camera>::BYTES;

#[unsafe(no_mangle)]
extern "C" fn plr_c_classify_frame(
    mut storage: Storage<Camera>,
    storage_bytes: usize,
    layout: In<Layout>,
    pixels: In<u8>,
    length: usize,
    result: Out<Answer>,
) -> c_int {
    status(|| {
        let (frame, pixels, result) = (layout.one()?.frame()?, pixels.many(length)?, result.one()?);
        // SAFETY: the room is valid, and whatever C has left there makes valid words.
        let work = unsafe { &mut (*storage.room(storage_bytes)?).work };
        answer::write(&MODEL.classify_frame(&frame, pixels, work)?, result);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_frame_start(
    mut storage: Storage<Camera>,
    storage_bytes: usize,
    layout: In<Layout>,
) -> c_int {
    status(|| {
        let camera = storage.room(storage_bytes)?;
        let frame = layout.one()?.frame()?;
        // SAFETY: as above. The rows may borrow `work`, since the seal breaks if they are moved.
        unsafe {
            (&raw mut (*camera).rows).write(Some(MODEL.start_frame(&frame, &mut (*camera).work)?));
            storage.started();
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_frame_push(storage: Storage<Camera>, row: In<u8>, length: usize) -> c_int {
    status(|| {
        let rows = arriving(storage)?.as_mut().ok_or(Error::NotStarted)?;
        Ok(rows.push(row.many(length)?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_frame_finish(storage: Storage<Camera>, result: Out<Answer>) -> c_int {
    status(|| {
        let result = result.one()?;
        let rows = arriving(storage)?.take().ok_or(Error::NotStarted)?;
        answer::write(&rows.finish()?, result);
        Ok(())
    })
}
