//! The second half of reading a record: its payload, once the contract is known.

use base64::Engine;

use super::reader::{Location, RecordReader, read_measured};
use super::shape::{DATA, DATA_BASE64, DATA_POINTER, Shape};
use super::wrapper_reader::read_member;
use super::{masstransit, names, own_envelope};
use crate::contract::without_bom;
use crate::pointer::MemberIndex;
use crate::read::{self, Loss, sink};
use crate::wire::dispatch::{ReadPayload, split_major};
use crate::wire::values::{Attribute, ReceivedBody};
use crate::{BrokenRule, ContractInfo, Error};

impl RecordReader<'_> {
    /// Checks a known message against its convention, and reads its payload unless that is done.
    pub fn read_payload(
        &mut self,
        at: usize,
        info: &'static ContractInfo,
        read: Option<ReadPayload<'_>>,
    ) -> Result<(), Error> {
        let metadata = &mut self.wrapper.metadata;
        metadata.origin.keep_record(info, self.record);
        let is_in_body = matches!(self.location, Location::Wrapped(_)) && metadata.correlation_id().is_some();
        if let Some(id) = names::correlation_header(info).and_then(|name| self.record.headers.text(name))
            && !is_in_body
        {
            metadata.set(Attribute::CorrelationId, id);
        }
        self.check_attributes()?;
        let Some(read) = read else { return Ok(()) };
        #[cfg(feature = "binary")]
        if info.is_binary() && !self.framer.reads_only_json {
            return self.read_bytes(at, info, read);
        }
        let (mut loss, mut decoded) = (Loss::None, None);
        let pointer = match self.already_read.take() {
            Some((read_as, outcome)) if read_as == at && self.wrapper.data_base64.is_none() => {
                loss = outcome?;
                if self.location == Location::Payload { "" } else { DATA_POINTER }
            }
            _ => self.read_data(info, &mut decoded, &mut sink(|input| read_measured(input, at, read, &mut loss)))?,
        };
        let metadata = &mut self.wrapper.metadata;
        if loss != Loss::None || self.wrapper.has_more {
            metadata.origin.body = Some(Box::new(ReceivedBody {
                json: decoded.unwrap_or_else(|| self.body.to_vec()),
                payload: pointer,
                is_envelope: self.wrapper.has_more
                    && matches!(self.location, Location::Wrapped(Shape::Envelope) | Location::MassTransitEnvelope),
                has_dropped_fields: loss == Loss::Fields,
                #[cfg(feature = "binary")]
                frame: crate::wire::values::ReceivedFrame::NONE,
            }));
        }
        if self.location == Location::Headers && metadata.id().is_none() {
            own_envelope::read(info, &mut MemberIndex::new(self.body), metadata);
        }
        Ok(())
    }

    /// Reads the payload, and gives a JSON Pointer to it in the body, or in `decoded` if it came as base64.
    fn read_data(
        &self,
        info: &ContractInfo,
        decoded: &mut Option<Vec<u8>>,
        payload: &mut dyn read::Sink,
    ) -> Result<&'static str, Error> {
        match (self.location, self.wrapper.has_data, &self.wrapper.data_base64) {
            (Location::Wrapped(_), true, Some(_)) => {
                Err(Error::new(BrokenRule::OneOf, "no `data` beside it").under(DATA_BASE64))
            }
            (Location::Wrapped(_), true, None) => read_member(self.body, DATA, payload).map(|()| DATA_POINTER),
            (Location::Wrapped(_), false, Some(encoded)) => {
                let json = base64::prelude::BASE64_STANDARD
                    .decode(encoded)
                    .map_err(|_| Error::new(BrokenRule::Format, "base64"));
                let read =
                    json.and_then(|json| read::read_json(decoded.insert(without_bom(&json).into()), &[], payload));
                read.map(|()| "").map_err(|error| error.under(DATA_BASE64))
            }
            (Location::Wrapped(_), false, None) if info.has_payload => Err(Error::missing(DATA)),
            (Location::Wrapped(_), false, None) => {
                read::read_json(info.body_or_empty(&[]), &[], payload).map(|()| DATA_POINTER)
            }
            (Location::MassTransitEnvelope, ..) => {
                read_member(self.body, masstransit::MESSAGE, payload).map(|()| masstransit::MESSAGE_POINTER)
            }
            _ if self.record.body.is_none() && info.has_payload => {
                Err(Error::new(BrokenRule::Required, "an event with data"))
            }
            _ => read::read_json(info.body_or_empty(self.body), &[], payload).map(|()| ""),
        }
    }

    fn check_attributes(&self) -> Result<(), Error> {
        match self.location {
            Location::Payload | Location::Headers | Location::MassTransitEnvelope => Ok(()),
            Location::Wrapped(Shape::Envelope) => {
                self.require(Attribute::Id)?;
                let major = || split_major(self.wrapper.metadata.message_type().unwrap_or_default()).1;
                self.require(Attribute::Version).or_else(|error| major().map(drop).ok_or(error))
            }
            _ => self.require(Attribute::Id).and_then(|()| self.require(Attribute::Source)),
        }
    }
}
