//! The macros that depend on a feature, and name it in a compile error where it is off.

/// `JsonSchema` for the root type of a contract.
#[cfg(feature = "schemars")]
#[doc(hidden)]
#[macro_export]
macro_rules! __json_schema {
    ($name:ident) => {
        impl $crate::schemars::JsonSchema for $name {
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                <Self as $crate::Contract>::ID.into()
            }

            fn json_schema(generator: &mut $crate::schemars::SchemaGenerator) -> $crate::schemars::Schema {
                $crate::generated::json_schema(
                    <Self as $crate::Contract>::ID,
                    <Self as $crate::Contract>::SCHEMA,
                    generator,
                )
            }
        }
    };
}

#[cfg(not(feature = "schemars"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __json_schema {
    ($name:ident) => {
        ::core::compile_error!("the setting `schemars` needs the feature `schemars` of event-contracts");
    };
}

#[cfg(feature = "full-validation")]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_full_validation {
    ($reason:literal) => {};
}

#[cfg(not(feature = "full-validation"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_full_validation {
    ($reason:literal) => {
        ::core::compile_error!(::core::concat!(
            $reason,
            ", which types cannot check: turn on the feature `full-validation` of event-contracts in Cargo.toml"
        ));
    };
}

#[cfg(not(feature = "protobuf"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __protobuf {
    ($($any:tt)*) => {
        ::core::compile_error!("a contract in Protobuf needs the feature `protobuf` of event-contracts");
    };
}

#[cfg(not(feature = "avro"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __avro {
    (contract $name:ident $($table:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "`",
            ::core::stringify!($name),
            "` is an Avro contract: turn on the feature `avro` of event-contracts in Cargo.toml"
        ));
    };
    ($($table:tt)*) => {};
}
