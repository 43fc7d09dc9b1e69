//! Reads the known answers in `vectors/`, for any crate's tests. They are compiled in, so a test
//! binary also runs where the repository is not, as on an emulated machine.

use std::fmt;

use serde_json::Value;
use sha3::{Digest, Sha3_256};

/// One line of a vector file. It displays as the place where it stands.
pub struct Case {
    file: &'static str,
    line: usize,
    fields: Value,
}

/// Every case of `vectors/FILE.jsonl`.
pub fn cases(file: &'static str) -> Vec<Case> {
    let text = match file {
        "aead" => include_str!("../../../vectors/aead.jsonl"),
        "aead-invalid" => include_str!("../../../vectors/aead-invalid.jsonl"),
        "bootstrap" => include_str!("../../../vectors/bootstrap.jsonl"),
        "file" => include_str!("../../../vectors/file.jsonl"),
        "keystream" => include_str!("../../../vectors/keystream.jsonl"),
        "prf" => include_str!("../../../vectors/prf.jsonl"),
        "steps" => include_str!("../../../vectors/steps.jsonl"),
        _ => panic!("there is no vectors/{file}.jsonl"),
    };
    assert!(!text.is_empty(), "vectors/{file}.jsonl is empty");
    let case = |(text, line)| {
        let fields = serde_json::from_str(text).expect("a JSON object on every line");
        Case { file, line, fields }
    };
    text.lines().zip(1..).map(case).collect()
}

/// The vectors' message of `len` bytes: `0, 1, …, 250, 0, 1, …`.
pub fn pattern(len: usize) -> Vec<u8> {
    (0..=250).cycle().take(len).collect()
}

impl Case {
    /// Whether the case has this field.
    pub fn has(&self, field: &str) -> bool {
        self.fields.get(field).is_some()
    }

    /// A field, as JSON.
    pub fn json(&self, field: &str) -> &Value {
        let value = self.fields.get(field);
        value.unwrap_or_else(|| panic!("{self} has no {field}"))
    }

    /// A text field.
    pub fn text(&self, field: &str) -> &str {
        self.json(field).as_str().expect("a string")
    }

    /// A hexadecimal field.
    pub fn bytes(&self, field: &str) -> Vec<u8> {
        hex::decode(self.text(field)).expect("hexadecimal")
    }

    /// A numeric field.
    pub fn number(&self, field: &str) -> usize {
        self.json(field).as_u64().expect("a number") as usize
    }

    /// The algorithm's name or alias.
    pub fn algorithm(&self) -> &str {
        self.text("algorithm")
    }

    /// The block at which the keystream starts.
    pub fn first_block(&self) -> u64 {
        self.text("first_block").parse().expect("a decimal number")
    }

    /// The expanded key, from `key` or `expanded_key_fill`.
    pub fn expanded_key(&self) -> Vec<u8> {
        if self.has("key") {
            return crate::expand_key(self.algorithm(), &self.bytes("key"));
        }
        vec![self.number("expanded_key_fill") as u8; crate::expanded_key_len(self.algorithm())]
    }

    /// Panics unless `output` is the case's result. `context` joins the message.
    #[track_caller]
    pub fn assert_output(&self, output: &[u8], context: impl fmt::Display) {
        let same = |found: &[u8], field| {
            assert_eq!(
                hex::encode(found),
                self.text(field),
                "{field} of {self}, {context}"
            );
        };
        if self.has("output") {
            return same(output, "output");
        }
        assert_eq!(
            output.len(),
            self.number("output_length"),
            "{self}, {context}"
        );
        same(&output[..self.bytes("output_start").len()], "output_start");
        same(&Sha3_256::digest(output), "output_sha3_256");
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let algorithm = self.fields["algorithm"].as_str().unwrap_or_default();
        write!(f, "vectors/{}.jsonl:{} ({algorithm})", self.file, self.line)
    }
}
