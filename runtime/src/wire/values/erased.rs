//! A payload without its Rust type, so that the code that writes records is compiled once.

#[cfg(feature = "binary")]
use crate::binary::{Binary, Body, Target};
use crate::{Contract, ContractInfo, Error, write};

/// Room for the body of a usual message.
pub const USUAL_BODY_SIZE: usize = 1024;

/// A payload without its type.
pub trait Encode {
    fn info(&self) -> &'static ContractInfo;
    /// Checks the payload and appends its JSON.
    fn write(&self, body: &mut Vec<u8>) -> Result<(), Error>;
    /// What this payload's type writes after reading `json`. `None` if it refuses that.
    fn rewrite(&self, _json: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Whether this payload's type takes `json` in a strict read.
    fn check_strictly(&self, _json: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    #[cfg(feature = "binary")]
    fn as_binary(&self) -> Option<&dyn Binary> {
        None
    }

    /// Like [`Self::rewrite`], for a payload that is not JSON.
    #[cfg(feature = "binary")]
    fn rewrite_bytes(&self, _body: &Body<'_>, _target: &Target) -> Option<Vec<u8>> {
        None
    }
}

impl<C: Contract> Encode for C {
    fn info(&self) -> &'static ContractInfo {
        C::INFO
    }

    fn write(&self, body: &mut Vec<u8>) -> Result<(), Error> {
        let _checked = write::Checked::open(self)?;
        write::append_json(body, self)
    }

    fn rewrite(&self, json: &[u8]) -> Option<Vec<u8>> {
        Written::of(&C::from_json(json).ok()?).ok().map(|written| written.1)
    }

    fn check_strictly(&self, json: &[u8]) -> Result<(), Error> {
        C::from_json_strict(json).map(drop)
    }

    #[cfg(feature = "binary")]
    fn as_binary(&self) -> Option<&dyn Binary> {
        Contract::as_binary(self)
    }

    #[cfg(feature = "binary")]
    fn rewrite_bytes(&self, body: &Body<'_>, target: &Target) -> Option<Vec<u8>> {
        let (read, mut bytes) = (crate::read::Input::of_body(body, C::READ).ok()?, Vec::new());
        Contract::as_binary(&read)?.write(&mut bytes, target).ok().map(|()| bytes)
    }
}

/// A payload as its JSON or its codec's bytes, which have been checked.
pub struct Written(pub &'static ContractInfo, pub Vec<u8>);

impl Written {
    pub(crate) fn of(payload: &dyn Encode) -> Result<Self, Error> {
        let (info, mut json) = (payload.info(), Vec::with_capacity(USUAL_BODY_SIZE));
        payload.write(&mut json).map_err(|error| error.in_contract(info.id))?;
        Ok(Self(info, json))
    }
}

impl Encode for Written {
    fn info(&self) -> &'static ContractInfo {
        self.0
    }

    fn write(&self, body: &mut Vec<u8>) -> Result<(), Error> {
        body.extend_from_slice(&self.1);
        Ok(())
    }
}
