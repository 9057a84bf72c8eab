//! What makes a `Contract` travel as bytes.

use crate::Error;
use crate::binary::{Binary, Body};
use crate::read::{Decode, Input};

/// The members of `impl Contract` for a type that implements [`Binary`].
#[doc(hidden)]
#[macro_export]
macro_rules! __binary {
    () => {
        const READ: fn($crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> =
            $crate::generated::read_binary;

        fn as_binary(&self) -> ::core::option::Option<&dyn $crate::generated::Binary> {
            ::core::option::Option::Some(self)
        }
    };
}

/// Reads the wire's bytes, or else the JSON that a stored `Event` holds.
pub fn read_binary<T: Binary + Decode>(input: Input<'_>) -> Result<T, Error> {
    match input.body() {
        Some(body) => T::read(body),
        None => T::decode(input),
    }
}

/// Hands a body to what reads payloads for the wire.
pub fn with_body<T>(body: &Body<'_>, read: impl FnOnce(Input<'_>) -> T) -> T {
    Input::of_body(body, read)
}
