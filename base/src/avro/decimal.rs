//! A decimal's digits as Avro holds them, and as text.

/// The big-endian two's complement number in `bytes`, unless it needs more than 128 bits.
#[inline]
pub fn unscaled(bytes: &[u8]) -> Option<i128> {
    let sign = -i128::from(bytes.first().is_some_and(|first| *first >= 0x80));
    bytes.iter().try_fold(sign, |sum, byte| (sum << 8 >> 8 == sum).then(|| sum << 8 | i128::from(*byte)))
}

/// As in `-0.50`.
pub fn text(unscaled: i128, scale: u16) -> String {
    let mut digits = unscaled.unsigned_abs().to_string();
    digits.insert_str(0, &"0".repeat((usize::from(scale) + 1).saturating_sub(digits.len())));
    let (whole, fraction) = digits.split_at(digits.len() - usize::from(scale));
    format!("{}{whole}{}{fraction}", if unscaled < 0 { "-" } else { "" }, if scale == 0 { "" } else { "." })
}
