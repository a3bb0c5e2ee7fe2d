//! A file as it came from someone's editor.

use encoding_rs::UTF_8;

use super::Location;
use crate::town::Problem;

pub const MAX_FILE_BYTES: usize = 32 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct SourceFile {
    /// What problems call it. A name that ends in `.json` is read as JSON, any other as TOML.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}

/// The text of a file in UTF-8, or in UTF-16 with its byte-order mark, with any kind of line ending made `\n`.
pub fn decode(file: &SourceFile) -> Result<String, Problem> {
    let refuse =
        |line, message| Location { file: file.name.as_str().into(), line }.error("", message);
    if file.bytes.len() > MAX_FILE_BYTES {
        let message = format!("this file is over {} MB; split it", MAX_FILE_BYTES >> 20);
        return Err(refuse(1, message));
    }
    let (text, _, malformed) = UTF_8.decode(&file.bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // UTF-16 without its mark reads as text that is full of NULs.
    if malformed || text.contains('\0') {
        // The old code pages cannot be told apart, and a wrong guess would garble names.
        let line = text.lines().position(|line| line.contains(['\u{fffd}', '\0'])).unwrap_or(0) + 1;
        let message = "this line has a character that is not Unicode; save the file again with \
                       the encoding UTF-8";
        return Err(refuse(line as u32, message.to_owned()));
    }
    Ok(text)
}
