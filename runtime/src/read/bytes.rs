//! A payload that is not JSON, on its way to its codec.

use super::{Context, Input, State, Token};
use crate::binary::Body;

impl<'a> Input<'a> {
    pub(crate) fn of_body<T>(body: &Body<'_>, read: impl FnOnce(Input<'_>) -> T) -> T {
        read(Input { token: Token::Bytes(body), context: Context { rules: &[], state: &State::default() } })
    }

    /// The bytes of a binary contract's payload. `None` for JSON.
    pub fn body(&self) -> Option<&'a Body<'a>> {
        if let Token::Bytes(body) = self.token { Some(body) } else { None }
    }
}
