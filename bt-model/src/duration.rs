use std::fmt;
use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

const UNITS: [(&str, u128); 6] = [
    ("ns", 1),
    ("us", 1_000),
    ("ms", 1_000_000),
    ("s", NANOS_PER_SECOND),
    ("min", 60 * NANOS_PER_SECOND),
    ("h", 3600 * NANOS_PER_SECOND),
];

/// Why a text is no duration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DurationError {
    /// It does not begin with a decimal number.
    NoNumber,
    /// It is a number alone.
    NoUnit,
    /// What follows the number is no unit.
    UnknownUnit,
    /// It is more than `Duration::MAX`.
    TooLong,
}

impl fmt::Display for DurationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoNumber => "a duration is a decimal number and a unit, such as `2s` or `250ms`",
            Self::NoUnit => "this duration has no unit: add `s` or `ms`, as in `2s` or `250ms`",
            Self::UnknownUnit => "unknown unit of time: use `ns`, `us`, `ms`, `s`, `min` or `h`",
            Self::TooLong => "this duration is longer than `Duration::MAX`",
        })
    }
}

/// Reads `2s`, `1.5s` or `1_000ms` exactly, dropping any part of a nanosecond.
///
/// # Errors
///
/// If the text is not a decimal number followed by a unit, or the duration is too long.
pub fn parse_duration(text: &str) -> Result<Duration, DurationError> {
    let text = text.replace('_', "");
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(end);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.is_empty() || fraction.contains('.') {
        return Err(DurationError::NoNumber);
    }
    let (_, scale) = match unit.trim() {
        "" => return Err(DurationError::NoUnit),
        unit => UNITS.into_iter().find(|(name, _)| *name == unit).ok_or(DurationError::UnknownUnit)?,
    };
    let part = fraction.bytes().rev().fold(0, |sum, digit| (sum + u128::from(digit - b'0') * scale) / 10);
    let nanos = whole.parse::<u128>().ok().and_then(|whole| whole.checked_mul(scale)?.checked_add(part));
    let duration = nanos.and_then(|nanos| {
        let seconds = u64::try_from(nanos / NANOS_PER_SECOND).ok()?;
        Some(Duration::new(seconds, u32::try_from(nanos % NANOS_PER_SECOND).ok()?))
    });
    duration.ok_or(DurationError::TooLong)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_exact() {
        assert_eq!(parse_duration("0.1s"), Ok(Duration::from_millis(100)));
        assert_eq!(parse_duration("1.5min"), Ok(Duration::from_secs(90)));
        assert_eq!(parse_duration("1_000.000001ms"), Ok(Duration::new(1, 1)));
    }

    #[test]
    fn each_fault_has_its_cause() {
        assert_eq!(parse_duration("2"), Err(DurationError::NoUnit));
        assert_eq!(parse_duration("2sec"), Err(DurationError::UnknownUnit));
        assert_eq!(parse_duration("-2s"), Err(DurationError::NoNumber));
        assert_eq!(parse_duration("18446744073709551616s"), Err(DurationError::TooLong));
    }
}
