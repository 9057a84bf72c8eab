//! What a message can hold: one contract, the generated `Event`, or the majors of one event.

use std::fmt::Display;

use smallvec::SmallVec;

use super::dispatch::Contracts;
use super::values::{Encode, Other};
use crate::read::Input;
use crate::{BrokenRule, Contract, ContractInfo, Error};

/// What a [`Wire`](crate::wire::Wire) reads and writes: any [`Contract`], the generated `Event`, or a channel's `Message`.
pub trait Payload: Sized {
    /// The contract that this is a payload of, as for a log line or a metric. `None` for `Event::Other`.
    fn contract(&self) -> Option<&'static ContractInfo> {
        if let Outgoing::Known(payload) = self.outgoing() { Some(payload.info()) } else { None }
    }

    #[doc(hidden)]
    fn contracts() -> Contracts<'static>;
    /// Reads the contract at a position among [`Self::contracts`].
    #[doc(hidden)]
    fn read(at: usize, input: Input<'_>) -> Result<Self, Error>;
    #[doc(hidden)]
    fn outgoing(&self) -> Outgoing<'_>;
}

impl<C: Contract> Payload for C {
    fn contracts() -> Contracts<'static> {
        Contracts::few(const { &[C::INFO] })
    }

    fn read(_: usize, input: Input<'_>) -> Result<Self, Error> {
        C::READ(input)
    }

    fn outgoing(&self) -> Outgoing<'_> {
        Outgoing::Known(self)
    }
}

pub enum Outgoing<'a> {
    Known(&'a dyn Encode),
    Other(&'a Other),
}

/// One variant of an enum over contracts.
pub struct Row<E>(pub &'static ContractInfo, pub fn(Input<'_>) -> Result<E, Error>);

/// A contract that was generated together with the earlier majors of its event.
#[diagnostic::on_unimplemented(
    note = "`contracts!` with one id knows no other major: give it a list, or name the majors in `decode_into`"
)]
pub trait Lineage: Contract {
    /// The earlier majors and this one.
    type Majors;
}

/// Contracts that each convert to `T`: one, a pair `(V1, V2)`, or nested pairs `((V1, V2), V3)`.
#[diagnostic::on_unimplemented(
    message = "not every major in `{Self}` converts to `{T}`",
    note = "implement `From` or `TryFrom` for `{T}` from each of them"
)]
pub trait Majors<T> {
    #[doc(hidden)]
    const COUNT: usize;
    #[doc(hidden)]
    fn list(infos: &mut SmallVec<[&'static ContractInfo; 4]>);
    #[doc(hidden)]
    fn read(at: usize, input: Input<'_>) -> Result<T, Error>;
}

impl<C: Contract, T: TryFrom<C, Error: Display>> Majors<T> for C {
    const COUNT: usize = 1;

    fn list(infos: &mut SmallVec<[&'static ContractInfo; 4]>) {
        infos.push(C::INFO);
    }

    fn read(_: usize, input: Input<'_>) -> Result<T, Error> {
        convert(C::READ(input)?)
    }
}

impl<T, A: Majors<T>, B: Majors<T>> Majors<T> for (A, B) {
    const COUNT: usize = A::COUNT + B::COUNT;

    fn list(infos: &mut SmallVec<[&'static ContractInfo; 4]>) {
        A::list(infos);
        B::list(infos);
    }

    fn read(at: usize, input: Input<'_>) -> Result<T, Error> {
        if at < A::COUNT { A::read(at, input) } else { B::read(at - A::COUNT, input) }
    }
}

pub(super) fn convert<T, U: TryFrom<T, Error: Display>>(value: T) -> Result<U, Error> {
    U::try_from(value)
        .map_err(|cause| Error::new(BrokenRule::Conversion, format_args!("a payload that converts ({cause})")))
}
