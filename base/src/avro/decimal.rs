//! A decimal's digits as Avro holds them, and as text.

/// The size limit for a number that fits in 128 bits only after its trailing zeros are removed.
const MAX_WIDE_BYTES: usize = 64;

/// The digits and the scale of a decimal in big-endian two's complement. `None` if they need more than 128 bits,
/// even without the zeros that end its fraction.
#[inline]
pub fn from_bytes(bytes: &[u8], scale: u16) -> Option<(i128, u16)> {
    narrow(bytes).map(|unscaled| (unscaled, scale)).or_else(|| without_zeros(bytes, scale))
}

#[cold]
fn without_zeros(bytes: &[u8], scale: u16) -> Option<(i128, u16)> {
    let bytes = Some(shortest(bytes)).filter(|bytes| bytes.len() <= MAX_WIDE_BYTES)?;
    let (sign, mut size) =
        if bytes[0] < 0x80 { (1, bytes.to_vec()) } else { (-1, times([&[0xff], bytes].concat(), -1)) };
    (0..scale).rev().find_map(|scale| {
        let rest = size.iter_mut().fold(0, |rest: u16, byte| {
            let value = rest << 8 | u16::from(*byte);
            *byte = (value / 10) as u8;
            value % 10
        });
        if rest == 0 { narrow(&size).map(|size| Some((sign * size, scale))) } else { Some(None) }
    })?
}

/// `unscaled` with `zeros` more digits, in two's complement. `None` if that could not be read back.
pub fn widened(unscaled: i128, zeros: u16) -> Option<Vec<u8>> {
    let room = [(unscaled >> 127) as u8].repeat(usize::from(zeros).div_ceil(2));
    let bytes = (0..zeros).fold([&room[..], &unscaled.to_be_bytes()].concat(), |bytes, _| times(bytes, 10));
    Some(shortest(&bytes).to_vec()).filter(|bytes| bytes.len() <= MAX_WIDE_BYTES)
}

fn times(mut bytes: Vec<u8>, factor: i32) -> Vec<u8> {
    bytes.iter_mut().rfold(0, |carry, byte| {
        let value = i32::from(*byte) * factor + carry;
        *byte = value as u8;
        value >> 8
    });
    bytes
}

/// The same number without the bytes that only repeat its sign.
#[inline]
pub fn shortest(mut bytes: &[u8]) -> &[u8] {
    while let [0, 0..=0x7f, ..] | [0xff, 0x80..=0xff, ..] = bytes {
        bytes = &bytes[1..];
    }
    bytes
}

#[inline]
fn narrow(bytes: &[u8]) -> Option<i128> {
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
