//! What types cannot express: a table of conditions, or else a schema for the jsonschema crate.

use super::{Subject, Subschema, condition};
use crate::{BrokenRule, Error};

#[derive(Debug)]
pub struct Schema {
    /// The root and the subschemas that it refers to. Empty where `json` stands for it.
    table: &'static [Subschema],
    /// A pointer, so that only a crate with conditions compiles the code that checks them.
    check: fn(&Self, Subject<'_>, bool) -> Result<(), Error>,
    /// A JSON Schema 2020-12 document, compiled on first use.
    json: &'static str,
    /// The same without the reader's tolerance, where that differs.
    pub(super) as_written: Option<&'static Schema>,
    #[cfg(feature = "full-validation")]
    validator: std::sync::OnceLock<Result<jsonschema::Validator, Error>>,
}

impl Schema {
    pub const fn new(json: &'static str) -> Self {
        Self {
            table: &[],
            check: Self::validate,
            json,
            as_written: None,
            #[cfg(feature = "full-validation")]
            validator: std::sync::OnceLock::new(),
        }
    }

    #[inline]
    pub const fn of(table: &'static [Subschema]) -> Self {
        let mut schema = Self::new("");
        schema.table = table;
        schema.check = |schema, subject, hides_keys| condition::check(schema.table, subject, hides_keys);
        schema
    }

    pub const fn or_as_written(mut self, schema: &'static Self) -> Self {
        self.as_written = Some(schema);
        self
    }

    /// `hides_keys` keeps the keys that the schema does not name out of the error.
    pub(super) fn check(&self, subject: Subject<'_>, hides_keys: bool) -> Result<(), Error> {
        (self.check)(self, subject, hides_keys)
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.json == other.json && std::ptr::eq(self.table, other.table)
    }
}

#[cfg(feature = "full-validation")]
impl Schema {
    fn validate(&self, subject: Subject<'_>, hides_keys: bool) -> Result<(), Error> {
        use crate::Value;
        let value = &subject.to_value();
        let validator = self.validator.get_or_init(|| self.compile()).as_ref().map_err(Error::clone)?;
        if validator.is_valid(value) {
            return Ok(());
        }
        // The crate's own messages quote the value.
        validator.validate(value).map_err(|error| {
            let cause = match error.kind() {
                jsonschema::error::ValidationErrorKind::Required { property: Value::String(key) } => {
                    Error::missing(key)
                }
                jsonschema::error::ValidationErrorKind::FalseSchema => Error::new(BrokenRule::False, "no value here"),
                kind => Error::new(
                    BrokenRule::named(kind.keyword()).unwrap_or(BrokenRule::Schema),
                    format_args!("a value that satisfies the schema's `{}`", kind.keyword()),
                ),
            };
            let error = cause.within(error.instance_path().as_str());
            let steps = self.public_steps(error.pointer(), value);
            if hides_keys { error.cut_at(steps) } else { error }
        })
    }

    /// How many steps of a pointer are indexes, or keys that the schema itself spells out.
    fn public_steps(&self, pointer: &str, mut value: &crate::Value) -> usize {
        let is_public = |step: &&str| {
            let (key, is_index) = (event_contracts_base::pointer::key(step), value.is_array());
            value = if is_index { &value[key.parse().unwrap_or(usize::MAX)] } else { &value[&*key] };
            is_index || self.json.contains(&crate::Value::from(key).to_string())
        };
        pointer.split('/').skip(1).take_while(is_public).count()
    }

    fn compile(&self) -> Result<jsonschema::Validator, Error> {
        let options = jsonschema::draft202012::options().should_validate_formats(true);
        let formats = super::Format::ALL.into_iter();
        formats
            .fold(options, |options, format| {
                options.with_format(format.name(), move |text: &str| super::check_format(format, text).is_ok())
            })
            .build(&serde_json::from_str(self.json).map_err(Error::syntax)?)
            .map_err(|cause| Error::new(BrokenRule::Schema, format_args!("a contract that compiles ({cause})")))
    }
}

/// Lets generated code get as far as the one compile error that names the feature.
#[cfg(not(feature = "full-validation"))]
impl Schema {
    fn validate(&self, _: Subject<'_>, _: bool) -> Result<(), Error> {
        Err(Error::new(BrokenRule::Schema, "the feature `full-validation` of event-contracts"))
    }
}
