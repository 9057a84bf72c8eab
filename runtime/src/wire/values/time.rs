//! The times that other producers write in place of RFC 3339.

use crate::Timestamp;

/// The instant that a text states. `None` if it has no offset, or could be more than one instant.
pub fn read_time(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| since_epoch(text.trim())).or_else(|| iso_8601(text.trim()))
}

/// The number of digits gives the unit, since another unit would put the time centuries away or in 1970.
fn since_epoch(text: &str) -> Option<Timestamp> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if !matches!(whole.len(), 10 | 13 | 16 | 19) || !is_digits(whole) || !is_digits(fraction) {
        return None;
    }
    let (seconds, smaller) = whole.split_at(10);
    let point = if smaller.is_empty() && fraction.is_empty() { "" } else { "." };
    let start = Timestamp::in_utc(seconds.parse().ok()?, format_args!(""))?;
    format!("{}{point}{smaller}{fraction}Z", start.as_str().trim_end_matches('Z')).parse().ok()
}

/// Rewrites the other forms of ISO 8601, and what Java, Python, Go and SQL print, as RFC 3339.
fn iso_8601(text: &str) -> Option<Timestamp> {
    // Java names the zone after the offset: `+01:00[Europe/Zurich]`.
    let text = text.strip_suffix(']').and_then(|text| text.split_once('[')).map_or(text, |(time, _)| time);
    let (date, rest) = text.split_once(['T', 't', ' '])?;
    let (time, zone) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c))?);
    let (clock, fraction) = time.split_once(['.', ',']).unwrap_or((time, ""));
    let point = if clock.len() < time.len() { "." } else { "" };
    let date = match date.as_bytes() {
        [_, _, _, _, b'-', _, _, b'-', _, _] => date.to_owned(),
        _ => format!("{}-{}-{}", date.get(..4)?, date.get(4..6)?, date.get(6..)?),
    };
    let clock = match with_colons(clock)? {
        clock if clock.len() == "08:15".len() && fraction.is_empty() => clock + ":00",
        clock => clock,
    };
    // Go names the zone after the offset too: `+0100 CET`.
    let offset = match zone.split_ascii_whitespace().next()? {
        "Z" | "z" | "UTC" | "GMT" => "Z".to_owned(),
        offset if offset.len() == "+01".len() => format!("{offset}:00"),
        offset => format!("{}{}", offset.get(..1)?, with_colons(offset.get(1..)?)?),
    };
    format!("{date}T{clock}{point}{fraction}{offset}").parse().ok()
}

/// `08:15:00`, from itself or from `081500`.
fn with_colons(text: &str) -> Option<String> {
    Some(match text.len() {
        _ if text.contains(':') => text.to_owned(),
        4 => format!("{}:{}", text.get(..2)?, text.get(2..)?),
        _ => format!("{}:{}:{}", text.get(..2)?, text.get(2..4)?, text.get(4..)?),
    })
}
