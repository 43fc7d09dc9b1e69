//! Damage to a valid file. Starting from one gets the fuzzer past checksums and key checks.

use arbitrary::Arbitrary;

use crate::pick;

/// An offset from one of the file's landmarks.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Place(u8, i8);

#[derive(Arbitrary, Debug)]
pub enum Edit {
    Xor(Place, u8),
    Insert(Place, Vec<u8>),
    Truncate(Place),
    Remove(Place, Place),
    /// Inserts the bytes between the first two places at the third.
    Copy(Place, Place, Place),
    Replace(Vec<u8>),
    ToCrlf,
    ToText(Encoding, bool),
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

impl Encoding {
    pub fn encode(self, text: &str, byte_order_mark: bool) -> Vec<u8> {
        let text = [if byte_order_mark { "\u{feff}" } else { "" }, text].concat();
        let (units, points) = (text.encode_utf16(), text.chars().map(u32::from));
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf16Le => units.flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units.flat_map(u16::to_be_bytes).collect(),
            Self::Utf32Le => points.flat_map(u32::to_le_bytes).collect(),
            Self::Utf32Be => points.flat_map(u32::to_be_bytes).collect(),
        }
    }
}

/// Applies the first few of `edits`. The file's end is a landmark too.
pub fn apply(original: &[u8], landmarks: &[usize], edits: &[Edit]) -> Vec<u8> {
    let (mut file, landmarks) = (original.to_vec(), [landmarks, &[usize::MAX]].concat());
    for edit in edits.iter().take(4) {
        let len = file.len();
        let at = |Place(landmark, offset)| {
            let landmark = len.min(*pick(&landmarks, landmark));
            len.min(landmark.saturating_add_signed(offset.into()))
        };
        match *edit {
            Edit::Xor(place, mask) if at(place) < len => file[at(place)] ^= mask,
            Edit::Insert(place, ref bytes) => file = insert(&file, at(place), bytes),
            Edit::Truncate(place) => file.truncate(at(place)),
            Edit::Remove(start, end) if at(start) < at(end) => drop(file.drain(at(start)..at(end))),
            Edit::Copy(start, end, to) if at(start) < at(end) => {
                file = insert(&file, at(to), &file[at(start)..at(end)]);
            }
            Edit::Replace(ref bytes) => file.clone_from(bytes),
            // Only short files are converted, since readers judge by the start.
            Edit::ToCrlf if len < 1 << 14 => {
                let lines: Vec<_> = file.split(|&byte| byte == b'\n').collect();
                file = lines.join(&b"\r\n"[..]);
            }
            Edit::ToText(encoding, mark) if len < 1 << 14 => {
                file = encoding.encode(&String::from_utf8_lossy(&file), mark);
            }
            _ => {}
        }
    }
    file
}

fn insert(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    [&file[..at], bytes, &file[at..]].concat()
}
