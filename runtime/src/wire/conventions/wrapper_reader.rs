//! Reading an envelope or a structured CloudEvent around its payload.

use std::borrow::Cow;

use super::names;
use super::shape::{DATA, DATA_BASE64, METADATA, Shape};
use crate::pointer::text_at;
use crate::read::{self, Context, Decode, Input, Loss, Members, Sink, sink};
use crate::rules::{Kind, Number};
use crate::wire::values::{Attribute, Metadata, Names};
use crate::{Error, Map, Value};

/// Everything in the object but `data`.
pub struct Wrapper {
    pub metadata: Metadata,
    pub has_data: bool,
    pub data_base64: Option<String>,
    /// Whether the object holds more than its metadata would write again.
    pub has_more: bool,
    /// The attributes to take from the text, where `1.10` is not `1.1`, each with a JSON Pointer.
    to_copy: Vec<(String, Attribute)>,
}

/// Reads or skips the value of `data`, knowing the attributes that came before it.
pub(super) type OnData<'a> = &'a mut dyn FnMut(&Metadata, &mut dyn Members<'_>, Context<'_>) -> Result<(), Error>;

impl Wrapper {
    pub fn new() -> Self {
        Self { metadata: Metadata::empty(), has_data: false, data_base64: None, has_more: false, to_copy: Vec::new() }
    }

    pub(super) fn read(&mut self, shape: Shape, body: &[u8], on_data: OnData<'_>) -> Result<(), Error> {
        let read = |input: Input<'_>| {
            let context = input.context;
            let read_all = |input: Input<'_>| {
                input.with_members(&mut |members| self.read_members(shape, members, context, on_data))
            };
            input.measure_loss(read_all).map(|loss| self.has_more |= loss != Loss::None)
        };
        read::read_json(body, &[], &mut sink(read))?;
        for (pointer, attribute) in &self.to_copy {
            self.metadata.set_received(*attribute, &text_at(body, pointer).unwrap_or_default());
        }
        Ok(())
    }

    fn read_members(
        &mut self,
        shape: Shape,
        members: &mut dyn Members<'_>,
        context: Context<'_>,
        on_data: OnData<'_>,
    ) -> Result<(), Error> {
        let (mut attributes, mut has_metadata) = (AttributeReader::new("", shape.names()), false);
        let mut key_attribute = AttributeReader::new("", names::CLOUDEVENTS_KEY);
        while let Some(key) = attributes.read_until_other(members, context, self)? {
            let is_new = match (&*key, shape) {
                (DATA, _) => {
                    on_data(&self.metadata, members, context).map(|()| !std::mem::replace(&mut self.has_data, true))
                }
                (METADATA, Shape::Envelope) => members
                    .value(context, &mut sink(|input| self.read_envelope_metadata(input)))
                    .map(|()| !std::mem::replace(&mut has_metadata, true)),
                (_, Shape::Envelope) => {
                    self.has_more = true;
                    members.skip().map(|()| true)
                }
                (DATA_BASE64, _) => {
                    let is_new = self.data_base64.is_none();
                    let keep = |input: Input<'_>| Decode::decode(input).map(|text| self.data_base64 = text);
                    members.value(context, &mut sink(keep)).map(|()| is_new)
                }
                _ if key_attribute.read(&key, members, context, self)? => Ok(true),
                _ => keep(&key, members, context, &mut self.metadata.extensions),
            };
            if !is_new.map_err(|error| error.under(&key))? {
                return Err(Error::repeated(&key));
            }
        }
        Ok(())
    }

    fn read_envelope_metadata(&mut self, input: Input<'_>) -> Result<(), Error> {
        if input.is_null() {
            return Ok(());
        }
        let (context, mut attributes) = (input.context, AttributeReader::new("/metadata", names::ENVELOPE_METADATA));
        input.with_members(&mut |members| {
            while let Some(key) = attributes.read_until_other(members, context, self)? {
                if !keep(&key, members, context, &mut self.metadata.envelope_metadata)
                    .map_err(|error| error.under(&key))?
                {
                    return Err(Error::repeated(&key));
                }
            }
            Ok(())
        })
    }
}

/// Reads only one member of an object.
pub(super) fn read_member(body: &[u8], name: &str, value: &mut dyn Sink) -> Result<(), Error> {
    let read = |input: Input<'_>| {
        let context = input.context;
        input.with_members(&mut |members| {
            while let Some(key) = members.key()? {
                if key == name {
                    members.value(context, value).map_err(|error| error.under(name))
                } else {
                    members.skip()
                }?;
            }
            Ok(())
        })
    };
    read::read_json(body, &[], &mut sink(read))
}

/// False if the key was there already.
fn keep(key: &str, members: &mut dyn Members<'_>, context: Context<'_>, kept: &mut Map<Value>) -> Result<bool, Error> {
    // A long number here must not cost the message, and a relay writes the text that it received.
    let mut value = None::<read::Rounded>;
    members.value(context, &mut value)?;
    Ok(kept.insert(key.to_owned(), value.map(|value| value.0).unwrap_or_default()).is_none())
}

/// The attributes of one object, each of which may come once.
struct AttributeReader {
    /// A JSON Pointer to the object.
    parent: &'static str,
    names: Names,
    /// The names after the last one that came in the table's order.
    likely: Names,
    seen: u32,
}

impl AttributeReader {
    fn new(parent: &'static str, names: Names) -> Self {
        Self { parent, names, likely: names, seen: 0 }
    }

    /// Reads attributes up to the next other key, and gives that. `None` at the end of the object.
    fn read_until_other<'m>(
        &mut self,
        members: &mut dyn Members<'m>,
        context: Context<'_>,
        wrapper: &mut Wrapper,
    ) -> Result<Option<Cow<'m, str>>, Error> {
        // Producers mostly keep the table's order, and comparing a key costs less than parsing it.
        let mut untried = self.likely;
        while let [named, rest @ ..] = untried {
            if members.take_key(named.0) {
                self.likely = rest;
                self.read_value(*named, members, context, wrapper)?;
            }
            untried = rest;
        }
        while let Some(key) = members.key()? {
            if !self.read(&key, members, context, wrapper)? {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    /// False if the key is not one of them.
    #[inline]
    fn read(
        &mut self,
        key: &str,
        members: &mut dyn Members<'_>,
        context: Context<'_>,
        wrapper: &mut Wrapper,
    ) -> Result<bool, Error> {
        let Some(named) = self.names.iter().find(|(name, _)| *name == key) else { return Ok(false) };
        self.read_value(*named, members, context, wrapper).map(|()| true)
    }

    fn read_value(
        &mut self,
        (name, attribute): (&str, Attribute),
        members: &mut dyn Members<'_>,
        context: Context<'_>,
        wrapper: &mut Wrapper,
    ) -> Result<(), Error> {
        if self.seen & attribute.bit() != 0 {
            return Err(Error::repeated(name));
        }
        self.seen |= attribute.bit();
        let read = |input: Input<'_>| match input.kind() {
            Kind::String => input.text().map(|text| wrapper.metadata.set_received(attribute, text)),
            // Producers write null for an absent attribute.
            Kind::Null => Ok(()),
            _ => self.read_other_type(input, (name, attribute), wrapper),
        };
        members.value(context, &mut sink(read)).map_err(|error| error.under(name))
    }

    /// Producers write numbers for versions and database ids, and anything for a time.
    #[inline(never)]
    fn read_other_type(
        &self,
        input: Input<'_>,
        (name, attribute): (&str, Attribute),
        wrapper: &mut Wrapper,
    ) -> Result<(), Error> {
        wrapper.has_more = true;
        match (input.number("a string"), attribute) {
            (_, Attribute::Type | Attribute::SpecVersion) => return Err(input.wrong_type("a string")),
            (Ok(Number::Int(number)), _) => wrapper.metadata.set_received(attribute, &number.to_string()),
            (Ok(_), _) => wrapper.to_copy.push((format!("{}/{name}", self.parent), attribute)),
            (Err(_), Attribute::Time) => {
                read::Rounded::decode(input)?;
                wrapper.to_copy.push((format!("{}/{name}", self.parent), attribute));
            }
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }
}
