//! The list of options, in the header's form.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::LazyLock;

use crate::{OptionKind, Options};

/// `sst1_option`.
#[repr(C)]
pub struct OptionEntry {
    size: u32,
    kind: u32,
    key: *const c_char,
    help: *const c_char,
    default_value: *const c_char,
    values: *const *const c_char,
    minimum: f64,
    maximum: f64,
    changeable: i32,
}

// SAFETY: what it points to is never changed or freed.
unsafe impl Send for OptionEntry {}
// SAFETY: likewise.
unsafe impl Sync for OptionEntry {}

static ENTRIES: LazyLock<Vec<OptionEntry>> = LazyLock::new(|| {
    let text = |text: &str| CString::new(text).unwrap_or_default().into_raw().cast_const();
    let entries = Options::list().into_iter().map(|option| {
        let (kind, minimum, maximum) = match option.kind {
            OptionKind::Choice => (0, 0.0, 0.0),
            OptionKind::Integer(range) => (1, (*range.start()).into(), (*range.end()).into()),
            OptionKind::Number(range) => (2, *range.start(), *range.end()),
            OptionKind::Path => (3, 0.0, 0.0),
        };
        let values: Vec<_> = option.values.into_iter().map(text).chain([ptr::null()]).collect();
        OptionEntry {
            size: size_of::<OptionEntry>() as u32,
            kind,
            key: text(option.key),
            help: text(option.help),
            default_value: option.default.map_or(ptr::null(), text),
            values: values.leak().as_ptr(),
            minimum,
            maximum,
            changeable: option.changeable.into(),
        }
    });
    entries.collect()
});

pub extern "C" fn option(index: u32) -> Option<&'static OptionEntry> {
    ENTRIES.get(index as usize)
}
