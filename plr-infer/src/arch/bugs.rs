//! Fallbacks that only a bug in this crate can reach.
//!
//! Firmware must link no panic, so where a size is wrong it goes on with an empty slice or a zero.
//! A debug build for the host stops there instead, so that the tests notice. A fallback that valid
//! input reaches does not use these helpers, and has a comment that says when it is taken.

const STOPS: bool = cfg!(all(debug_assertions, not(microcontroller), not(target_os = "none")));

/// Returns `condition`, which only a bug makes false.
#[inline(always)]
#[cfg_attr(not(microcontroller), track_caller)]
pub(crate) const fn holds(condition: bool) -> bool {
    if STOPS {
        assert!(condition, "a bug in plr-infer: sizes that must agree do not");
    }
    condition
}

/// For a value that only a bug leaves missing.
pub(crate) trait OrBug<T> {
    /// The value, or its type's default.
    fn or_bug(self) -> T;
}

impl<T: Default> OrBug<T> for Option<T> {
    #[inline(always)]
    #[cfg_attr(not(microcontroller), track_caller)]
    fn or_bug(self) -> T {
        holds(self.is_some());
        self.unwrap_or_default()
    }
}

impl<T: Default, E> OrBug<T> for Result<T, E> {
    #[inline(always)]
    #[cfg_attr(not(microcontroller), track_caller)]
    fn or_bug(self) -> T {
        holds(self.is_ok());
        self.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::OrBug;

    #[test]
    #[cfg_attr(debug_assertions, should_panic(expected = "a bug in plr-infer"))]
    fn a_missing_slice_stops_a_debug_build_and_is_empty_in_others() {
        assert!([1, 2].get(..3).or_bug().is_empty());
    }
}
