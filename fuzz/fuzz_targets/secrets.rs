//! The parsers of key files, passphrase files and names.
#![no_main]

use arbitrary::Arbitrary;
use hairspring::file::{Key, Passphrase, Scheme};
use hairspring::{Algorithm, Backend};
use hairspring_fuzz::edit::{self, Edit, Encoding};
use hairspring_fuzz::{fault_is_planted, pick};
use hairspring_reference::file::key_line;

#[derive(Arbitrary, Debug)]
enum Input {
    KeyFile(Style, Vec<Edit>, [u8; 32], Vec<Line>),
    PassphraseFile(Style, Vec<Edit>, String),
    Name(u8, Vec<Edit>),
}

#[derive(Arbitrary, Debug)]
struct Style {
    encoding: Encoding,
    mark: bool,
    ending: u8,
    ends_last_line: bool,
}

impl Style {
    fn write(&self, lines: &[String], needs_mark: bool) -> Vec<u8> {
        let ending = *pick(&["\n", "\r\n", "\r"], self.ending);
        let text = lines.join(ending) + if self.ends_last_line { ending } else { "" };
        let is_utf32 = matches!(self.encoding, Encoding::Utf32Le | Encoding::Utf32Be);
        let needs_mark = is_utf32 || needs_mark && self.encoding != Encoding::Utf8;
        self.encoding.encode(&text, self.mark || needs_mark)
    }
}

#[derive(Arbitrary, Debug)]
enum Line {
    Key { lower: bool, before: u8, after: u8 },
    Blank(u8),
    Comment(String),
}

fn space(choice: u8) -> &'static str {
    ["", " ", "\t", "  \t ", "\u{a0}"][usize::from(choice % 5)]
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || c == '\u{feff}', "")
}

/// Whatever the bytes are, a key that is accepted has its exact line among them.
fn read_key(file: &[u8]) -> Option<[u8; 32]> {
    let mut key = *Key::read(file)
        .map_err(|error| error.to_string())
        .ok()?
        .as_bytes();
    if fault_is_planted() && file.starts_with(&[0xfe, 0xff]) {
        key.swap(0, 1);
    }
    let mut letters = file.to_ascii_uppercase();
    letters.retain(|&byte| byte != 0);
    let line = key_line(&key);
    assert!(
        String::from_utf8_lossy(&letters).contains(&line),
        "a key from nowhere"
    );
    assert_eq!(*Key::from_bytes(&key).to_line(), line);
    Some(key)
}

/// Whatever else is in a plain UTF-8 file, a passphrase that is accepted is its first line.
fn read_passphrase(file: &[u8]) -> Option<Passphrase> {
    let passphrase = Passphrase::read(file)
        .map_err(|error| error.to_string())
        .ok()?;
    if let (Ok(text), false) = (str::from_utf8(file), file.contains(&0)) {
        let line = text
            .trim_start_matches('\u{feff}')
            .split(['\r', '\n'])
            .next();
        assert!(
            Passphrase::new(line.unwrap()).unwrap() == passphrase,
            "not the first line"
        );
    }
    Some(passphrase)
}

fn read_damaged(file: &[u8], edits: &[Edit]) {
    let damaged = edit::apply(file, &[0, 128, 256, 384], edits);
    read_key(&damaged);
    read_passphrase(&damaged);
}

fn key_file(style: &Style, edits: &[Edit], key: [u8; 32], lines: &[Line]) {
    let upper = key_line(&key);
    let write = |line: &Line| match *line {
        Line::Key {
            lower,
            before,
            after,
        } => {
            let line = if lower { &upper.to_lowercase() } else { &upper };
            [space(before), line, space(after)].concat()
        }
        Line::Blank(choice) => space(choice).into(),
        Line::Comment(ref text) => format!("#{}", printable(text)),
    };
    let text: Vec<_> = lines.iter().take(8).map(write).collect();
    let has_key = lines
        .iter()
        .take(8)
        .any(|line| matches!(line, Line::Key { .. }));
    // Without a mark, only UTF-16 that is all ASCII is sure to be recognised.
    let file = style.write(&text, !text.concat().is_ascii());
    assert_eq!(read_key(&file), has_key.then_some(key));
    read_damaged(&file, edits);
}

fn passphrase_file(style: &Style, edits: &[Edit], text: &str) {
    let line = printable(text);
    let file = style.write(std::slice::from_ref(&line), !line.is_ascii());
    assert!(
        read_passphrase(&file) == Passphrase::new(&line).ok(),
        "another passphrase"
    );
    read_damaged(&file, edits);
}

fn name(choice: u8, edits: &[Edit]) {
    let mut names: Vec<_> = Algorithm::all().map(Algorithm::name).collect();
    names.extend(Algorithm::all().filter_map(Algorithm::alias));
    let known = names.clone();
    names.extend(Backend::available().map(Backend::name));
    let name = edit::apply(pick(&names, choice).as_bytes(), &[0], edits);
    let name = &*String::from_utf8_lossy(&name);
    match name.parse::<Algorithm>() {
        Ok(algorithm) => assert!(algorithm.name() == name || algorithm.alias() == Some(name)),
        Err(error) => assert!(!known.contains(&name) && error.to_string().len() < 2000),
    }
    match name.parse::<Scheme>() {
        Ok(scheme) => assert_eq!(scheme.name(), name),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    match name.parse::<Backend>() {
        Ok(backend) => assert_eq!(backend.name(), name),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    match &input {
        Input::KeyFile(style, edits, key, lines) => key_file(style, edits, *key, lines),
        Input::PassphraseFile(style, edits, text) => passphrase_file(style, edits, text),
        Input::Name(choice, edits) => name(*choice, edits),
    }
});
