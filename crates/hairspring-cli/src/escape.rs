//! Names and arguments, made safe to show on a terminal.

use std::ffi::OsStr;

const KEY_PREFIX: &str = "hairspring-key-1";
/// Longer than any likely file name that starts as a key does.
const SUSPECT_LEN: usize = KEY_PREFIX.len() + 40;

/// Escapes whatever could move the cursor or reorder a line, and bytes that are not UTF-8.
/// A key that was typed in place of a file name is left out.
pub fn escaped(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for run in name.as_ref().as_encoded_bytes().utf8_chunks() {
        for character in run.valid().chars() {
            if character.is_control() || changes_layout(character) {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        text.extend(run.invalid().escape_ascii().map(char::from));
    }
    if let Some(start) = find_key(&text) {
        text.replace_range(start + KEY_PREFIX.len().., "...");
    }
    text
}

/// Where a key line starts in `text`.
pub fn find_key(text: &str) -> Option<usize> {
    let start = text.to_ascii_lowercase().find(KEY_PREFIX)?;
    let suspect = text.as_bytes()[start..].get(KEY_PREFIX.len()..SUSPECT_LEN)?;
    suspect
        .iter()
        .all(u8::is_ascii_alphanumeric)
        .then_some(start)
}

/// Line and paragraph separators, and the marks that set the direction of text.
fn changes_layout(character: char) -> bool {
    matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    )
}
