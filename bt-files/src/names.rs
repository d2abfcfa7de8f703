//! How names in files meet names in Rust.

/// What names are compared by: `actionA`, `ActionA` and `action_a` all give `actiona`.
#[must_use]
pub fn fold(name: &str) -> String {
    folded(name).collect()
}

/// Whether two names [`fold`] to the same.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

/// The Rust type or variant that a file's name stands for: `ActionA` for `actionA` or `action_a`.
/// It is always a valid identifier.
#[must_use]
pub fn type_name(name: &str) -> String {
    let mut result = String::new();
    for word in words(name) {
        let mut chars = word.chars();
        result.extend(chars.next().into_iter().flat_map(char::to_uppercase));
        result.extend(chars);
    }
    identifier(result)
}

/// The Rust field that a file's name stands for: `is_match` for `isMatch`. It is always a valid
/// identifier: a keyword gains a `_`, as in `type_`.
#[must_use]
pub fn field_name(name: &str) -> String {
    let mut parts = Vec::new();
    for word in words(name) {
        let chars: Vec<char> = word.chars().collect();
        let mut part = String::new();
        for (at, c) in chars.iter().enumerate() {
            let begins_word = at > 0
                && c.is_uppercase()
                && (!chars[at - 1].is_uppercase() || chars.get(at + 1).is_some_and(|next| next.is_lowercase()));
            if begins_word {
                part.push('_');
            }
            part.extend(c.to_lowercase());
        }
        parts.push(part);
    }
    identifier(parts.join("_"))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c| c == '_' || !unicode_ident::is_xid_continue(c)).filter(|word| !word.is_empty())
}

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

fn identifier(mut name: String) -> String {
    match name.chars().next() {
        None => name.push_str("unnamed"),
        Some(first) if !unicode_ident::is_xid_start(first) => name.insert(0, '_'),
        Some(_) if KEYWORDS.split(' ').any(|keyword| keyword == name) => name.push('_'),
        Some(_) => {}
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_an_identifier() {
        let types = ["actionA", "move_to", "идти домой", "攻击", "3d", "self", "🙂"].map(type_name);
        assert_eq!(types, ["ActionA", "MoveTo", "ИдтиДомой", "攻击", "_3d", "Self_", "unnamed"]);
        let fields = ["isMatch", "HTTPPort", "max-speed", "type", "a.b"].map(field_name);
        assert_eq!(fields, ["is_match", "http_port", "max_speed", "type_", "a_b"]);
    }
}
