//! Records to messages.

use smallvec::SmallVec;

use super::config::Wire;
use super::conventions::RecordReader;
use super::dispatch::{Contracts, ReadPayload, Selection, Unknown};
use super::payload::{Lineage, Majors, Payload};
use super::values::{Attribute, Message, Metadata, Other, OtherReason, Received, Record};
use crate::read::{self, Input};
use crate::{BrokenRule, ContractInfo, Error};

impl Wire {
    /// Reads a record as the generated `Event`, or as one contract.
    ///
    /// An error is permanent: do not retry the record, but send on its [`Record::dead_letter`].
    pub fn decode<T: Payload>(&self, record: &Record) -> Result<Received<T>, Error> {
        self.decode_with(T::contracts(), record, T::read)
    }

    /// Reads a record of `C`'s major or any earlier one as `C`.
    ///
    /// It compiles only if `C` has a `From` or `TryFrom` for each earlier major.
    pub fn decode_latest<C: Lineage<Majors: Majors<C>>>(&self, record: &Record) -> Result<Received<C>, Error> {
        self.decode_into::<C::Majors, C>(record)
    }

    /// Reads a record of any of the majors `M`, such as `(V1, V2)`, and converts it to `T`.
    ///
    /// `T` may be a type of your own, as it must be where the contracts are another crate's.
    pub fn decode_into<M: Majors<T>, T>(&self, record: &Record) -> Result<Received<T>, Error> {
        let mut infos = SmallVec::new();
        M::list(&mut infos);
        self.decode_with(Contracts::few(&infos), record, M::read)
    }

    /// Says which of `T`'s contracts a record is, without reading or checking its payload.
    ///
    /// The body is not looked at for `headers` and binary CloudEvents, nor for `hybrid` where its two headers can tell.
    pub fn route<T: Payload>(&self, record: &Record) -> Result<Received<&'static ContractInfo>, Error> {
        self.dispatch(T::contracts(), record, None)
    }

    fn decode_with<T>(
        &self,
        contracts: Contracts<'_>,
        record: &Record,
        read: impl Fn(usize, Input<'_>) -> Result<T, Error>,
    ) -> Result<Received<T>, Error> {
        let mut payload = None;
        let mut keep = |at, input: Input<'_>| read(at, input).map(|value| payload = Some(value));
        Ok(match self.dispatch(contracts, record, Some(&mut keep))? {
            Received::Known(Message { metadata, .. }) => {
                Received::Known(Message { metadata, payload: payload.ok_or_else(read::incomplete)? })
            }
            Received::Other(other) => Received::Other(other),
            Received::Skipped => Received::Skipped,
            Received::Tombstone => Received::Tombstone,
        })
    }

    /// The one path that every record takes, in generated code and in `contracts validate`.
    #[doc(hidden)]
    pub fn dispatch(
        &self,
        contracts: Contracts<'_>,
        record: &Record,
        mut read: Option<ReadPayload<'_>>,
    ) -> Result<Received<&'static ContractInfo>, Error> {
        let Some(mut reader) = RecordReader::new(self.convention, &self.framer, contracts, record) else {
            return Ok(Received::Tombstone);
        };
        let selection = reader.read_metadata(self.convention, self.event, &mut read);
        let selection = selection.map_err(|error| reader.explain(error))?;
        reader.note_schema_id();
        #[cfg(feature = "binary")]
        let selection = reader.check_frame(selection);
        let known = if let Selection::Known(at) = selection { Some((at, contracts.infos[at])) } else { None };
        if self.skips(&reader.wrapper.metadata, known.map(|(_, info)| info)) {
            return Ok(Received::Skipped);
        }
        let Some((at, info)) = known else {
            let reason = match selection {
                Selection::Unknown(Unknown::Major) => OtherReason::UnknownMajor,
                Selection::Unknown(Unknown::SchemaId) => OtherReason::UnknownSchemaId,
                _ => OtherReason::UnknownType,
            };
            return Ok(Received::Other(Other::new(record.clone(), reader.wrapper.metadata, reason)));
        };
        match reader.read_payload(at, info, read) {
            Ok(()) => Ok(Received::Known(Message { metadata: reader.wrapper.metadata, payload: info })),
            #[cfg(feature = "binary")]
            Err(error) if error.rule() == BrokenRule::WriterSchema => {
                Ok(Received::Other(Other::new(record.clone(), reader.wrapper.metadata, OtherReason::UnknownSchemaId)))
            }
            Err(error) if info.is_binary() => Err(error.in_contract(info.id)),
            Err(error) => Err(reader.explain(error).in_contract(info.id)),
        }
    }

    fn skips(&self, metadata: &Metadata, own: Option<&ContractInfo>) -> bool {
        let Some(siblings) = metadata.get(Attribute::Sibling) else { return false };
        self.taken.iter().any(|taken| {
            siblings.split(',').any(|sibling| sibling.trim() == taken.id)
                && own.is_none_or(|own| own.name == taken.name && own.id != taken.id)
        })
    }
}

/// The body of a channel's `Message::from_json`.
pub fn read_bare<T: Payload>(json: &[u8]) -> Result<T, Error> {
    let wire = Wire::inline();
    #[cfg(feature = "binary")]
    let wire = Wire { framer: super::framing::Framer { reads_only_json: true, ..wire.framer }, ..wire };
    let known = wire.decode(&Record::new(json))?.known();
    known
        .map(|message| message.payload)
        .ok_or_else(|| Error::new(BrokenRule::Dispatch, "one of the channel's messages"))
}
