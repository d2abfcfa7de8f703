//! Makes users' text fit on a line.

/// `text` with each line break and its indentation as one space, and other control characters
/// spelled out, so that it can neither break a layout nor command a terminal.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for (index, part) in text.lines().enumerate() {
        let part = if index == 0 {
            part
        } else {
            line.push(' ');
            part.trim_start()
        };
        for character in part.chars() {
            // XML, and so SVG, cannot hold the last two.
            if character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}') {
                line.extend(character.escape_default());
            } else {
                line.push(character);
            }
        }
    }
    line
}

/// At most `limit` characters of `text`, and an ellipsis if there were more.
pub(crate) fn shorten(mut text: String, limit: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(limit) {
        text.truncate(end);
        text.push('…');
    }
    text
}
