//! The runtime's own types for the derives that describe generated ones: utoipa's and ts-rs's.

use crate::{Constant, Currency, Date, Money, Spelling, Timestamp, UnknownFields, UnknownVariant};

#[cfg(feature = "utoipa")]
mod openapi {
    use utoipa::openapi::schema::{AdditionalProperties, KnownFormat, ObjectBuilder, SchemaFormat, Type};
    use utoipa::openapi::{RefOr, Schema};
    use utoipa::{PartialSchema, ToSchema};

    use super::*;

    fn text(format: Option<KnownFormat>) -> ObjectBuilder {
        ObjectBuilder::new().schema_type(Type::String).format(format.map(SchemaFormat::KnownFormat))
    }

    fn any_object() -> ObjectBuilder {
        ObjectBuilder::new().additional_properties(Some(AdditionalProperties::FreeForm(true)))
    }

    macro_rules! schemas {
        ($($type:ty: $schema:expr;)*) => {$(
            impl ToSchema for $type {}

            impl PartialSchema for $type {
                fn schema() -> RefOr<Schema> {
                    $schema.into()
                }
            }
        )*};
    }

    schemas! {
        Timestamp: text(Some(KnownFormat::DateTime));
        Date: text(Some(KnownFormat::Date));
        Constant: text(None);
        Currency: text(None);
        Spelling: text(None);
        Money: ObjectBuilder::new()
            .property("amountMinor", i64::schema())
            .required("amountMinor")
            .property("currency", text(None))
            .required("currency");
        UnknownVariant: any_object();
        UnknownFields: any_object();
    }

    #[cfg(feature = "avro")]
    schemas! {
        crate::avro::Bytes: text(None);
        crate::avro::Decimal: text(None);
        crate::avro::LocalTimestamp: text(None);
        crate::avro::Time: text(None);
    }
}

#[cfg(feature = "ts-rs")]
mod typescript {
    use ts_rs::{Config, TS};

    use super::*;

    macro_rules! types {
        ($($type:ty: |$config:pat_param| $text:expr;)*) => {$(
            impl TS for $type {
                type WithoutGenerics = Self;
                type OptionInnerType = Self;

                fn name($config: &Config) -> String {
                    $text.into()
                }

                fn inline(config: &Config) -> String {
                    Self::name(config)
                }

                fn inline_flattened(config: &Config) -> String {
                    format!("({})", Self::name(config))
                }
            }
        )*};
    }

    types! {
        Timestamp: |_| "string";
        Date: |_| "string";
        Constant: |_| "string";
        Currency: |_| "string";
        Spelling: |_| "string | number";
        Money: |config| format!("{{ amountMinor: {}, currency: string }}", i64::name(config));
        UnknownVariant: |_| "Record<string, unknown>";
        UnknownFields: |_| "Record<string, unknown>";
    }

    #[cfg(feature = "avro")]
    types! {
        crate::avro::Bytes: |_| "string";
        crate::avro::Decimal: |_| "string";
        crate::avro::LocalTimestamp: |_| "string";
        crate::avro::Time: |_| "string";
    }
}
