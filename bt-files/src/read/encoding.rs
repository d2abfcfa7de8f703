//! Bytes, as editors save them, to text.

use std::path::Path;
use std::sync::Arc;

use super::Fault;
use crate::source::Source;

/// What Windows-1252 has where Latin-1 has control codes.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Decodes UTF-8 or UTF-16, or the Latin-1 that an XML declaration names. Lines end in `\n`.
pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<Source>, Fault> {
    let (text, fault) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => (String::new(), Some("this file is UTF-32")),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => (text.to_owned(), None),
            Err(_) if declares_latin(bytes) => (bytes.iter().copied().map(latin).collect(), None),
            Err(error) => {
                let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
                (valid.into_owned(), Some("the text is not UTF-8 from here on"))
            }
        },
    };
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let fault = match (text.find('\0'), fault) {
        (Some(at), _) => Some((at, "there is a zero byte here, so this is no text file")),
        (None, fault) => fault.map(|cause| (text.len(), cause)),
    };
    let source = Source::new(path, text);
    match fault {
        Some((at, cause)) => Err((source.span(at..at), format!("{cause}: save it with the encoding UTF-8"))),
        None => Ok(source),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<&'static str>) {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::new();
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let Ok(c) = c else {
            return (text, Some("the UTF-16 is broken here"));
        };
        text.push(c);
    }
    (text, (!rest.is_empty()).then_some("the UTF-16 is cut off here"))
}

fn declares_latin(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).to_lowercase();
    let declaration = head.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    declaration.is_some_and(|(declaration, _)| {
        let mut values = declaration.split(['"', '\'']);
        values.any(|value| matches!(value, "iso-8859-1" | "latin1" | "windows-1252" | "cp1252"))
    })
}

fn latin(byte: u8) -> char {
    let special = byte.checked_sub(0x80).and_then(|at| WINDOWS_1252.chars().nth(at.into()));
    special.unwrap_or(char::from(byte))
}
