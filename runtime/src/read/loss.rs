//! What a read left out, so that a relay knows when to keep the bytes that it received.

use super::{Context, Input};
use crate::Error;

/// How writing a value would differ from the JSON that it was read from. Later variants are worse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    #[default]
    None,
    /// It may be written in another form, as `1.10` is written `1.1` and a default is filled in.
    Form,
    /// Undeclared fields were dropped.
    Fields,
}

impl Context<'_> {
    #[inline]
    pub fn note_loss(self, loss: Loss) {
        self.state.loss.set(self.state.loss.get().max(loss));
    }
}

impl Input<'_> {
    /// Reads this value, and gives what is lost of it. That does not count for the value around it.
    #[inline]
    pub fn measure_loss(self, read: impl FnOnce(Self) -> Result<(), Error>) -> Result<Loss, Error> {
        let state = self.context.state;
        let around = state.loss.take();
        read(self).map(|()| state.loss.replace(around))
    }
}

/// Whether a number with a fraction or an exponent is certain to be written back from an `f64` with these digits.
pub(super) fn keeps_its_digits(number: &[u8]) -> bool {
    // An `f64` holds any 15 digits. It is written without final zeros, and with an exponent below 0.00001.
    let number = number.strip_prefix(b"-").unwrap_or(number);
    number.len() <= 16
        && !number.ends_with(b"0")
        && !number.starts_with(b"0.0000")
        && number.iter().all(|byte| *byte <= b'9')
}
