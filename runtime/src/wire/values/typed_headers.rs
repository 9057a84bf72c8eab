//! The `Headers` structs that AsyncAPI messages declare, to and from a record's headers.

use serde::Serialize;

use super::headers::{Headers, bad_header};
use crate::read::{self, Decode};
use crate::write::{self, Check};
use crate::{Error, Map, Value};

/// The `Headers` struct in a contract's module. Only generated code implements it.
pub trait TypedHeaders: Serialize + Decode + Check {
    /// Each declared name, and whether its value is a string and not JSON.
    #[doc(hidden)]
    const FIELDS: &'static [(&'static str, bool)];
    /// Whether the schema also declares names by pattern, or all names.
    #[doc(hidden)]
    const TAKES_OTHERS: bool;
}

impl Headers {
    /// Reads and checks the headers that an AsyncAPI message declares, converting numbers and booleans.
    pub fn read<H: TypedHeaders>(&self) -> Result<H, Error> {
        read::from_json(&self.to_object(H::FIELDS, H::TAKES_OTHERS)?)
    }

    /// Checks the headers that an AsyncAPI message declares, and sets them as text.
    pub fn write<H: TypedHeaders>(&mut self, typed: &H) -> Result<(), Error> {
        self.set_object(H::FIELDS, &write::to_json(typed)?)
    }

    /// The declared headers as a JSON object, also for `contracts validate`, which has no types.
    #[doc(hidden)]
    #[inline]
    pub fn to_object(&self, fields: &[(&str, bool)], takes_others: bool) -> Result<Vec<u8>, Error> {
        let mut object = Map::<Value>::new();
        for (name, value) in self.iter().filter_map(|(name, value)| Some((name, value?))) {
            let text = str::from_utf8(value);
            match fields.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
                Some(&(name, is_string)) => {
                    let text = text.map_err(|_| bad_header(name, "UTF-8 text"))?;
                    object.insert(name.to_owned(), if is_string { text.into() } else { converted(text) });
                }
                None => object.extend(text.ok().filter(|_| takes_others).map(|text| (name.to_owned(), text.into()))),
            }
        }
        write::write_json(&object)
    }

    #[inline]
    fn set_object(&mut self, fields: &[(&str, bool)], json: &[u8]) -> Result<(), Error> {
        for (name, value) in read::from_json::<Map<Value>>(json)? {
            // Undeclared names may have come from another record, whose id must not replace this one's.
            let may_set = fields.iter().any(|(own, _)| *own == name) || self.get(&name).is_none();
            match value {
                Value::String(text) if may_set => self.insert(name, text),
                value if may_set && !value.is_null() => self.insert(name, value.to_string()),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Text that is not JSON stays a string, for the contract to refuse.
#[inline]
fn converted(text: &str) -> Value {
    // .NET and Python write `True`.
    let boolean = text.to_ascii_lowercase().parse::<bool>().ok().map(Value::Bool);
    boolean.or_else(|| read::from_json(text.as_bytes()).ok()).unwrap_or_else(|| text.into())
}
