//! The impls of each kind of generated type, from a table of its wire form.
//!
//! Everything that is the same for all types stays out of the generated source, and nearly all of
//! it out of the user's build: an impl only hands its fields to code that is not generic.

/// A struct. Each row is `field: presence("wire name", rules...)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __object {
    ($name:ident $(where [$($whole:expr),*])?;
        $($field:ident $(as $via:ident)?: $presence:ident($wire:literal $(, $rule:expr)*) $(.$option:ident($($argument:expr)?))*;)*
        $(+ $extra:ident $(as $extra_via:ident)?: [$($pattern:expr),*] [$($extra_rule:expr),*];)?
        $(.. $unknown:ident;)?
    ) => {
        const _: () = {
            static OBJECT: $crate::generated::Object = {
                #[allow(unused_imports)]
                use $crate::generated::vocabulary::*;
                $crate::generated::Object::new(
                    &[$(Field::$presence($wire, &[$($rule),*]) $(.$option($($argument)?))*),*],
                    $crate::__if_any!($($crate::generated::Extra { patterns: &[$(&$pattern),*], rules: &[$($extra_rule),*] })?),
                    &[$($($whole),*)?],
                )
            };

            impl $crate::generated::Decode for $name {
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    $(let mut $field = None;)*
                    $(let mut $extra = $crate::Map::new();)?
                    $(let mut $unknown = $crate::UnknownFields::default();)?
                    OBJECT.read(
                        input,
                        &mut [$($crate::__via!($($via)?; mut $field)),*],
                        $crate::__if_any!($($crate::__via!($($extra_via)?; mut $extra))?),
                        $crate::__if_any!($(&mut $unknown)?),
                    )?;
                    #[allow(unreachable_patterns)]
                    match ($($field,)*) {
                        ($($crate::__filled!($presence $field),)*) => Ok(Self { $($field,)* $($extra,)? $($unknown,)? }),
                        _ => Err($crate::generated::incomplete()),
                    }
                }
            }

            impl $crate::generated::Check for $name {
                fn check(&self, _: $crate::generated::Rules) -> ::core::result::Result<(), $crate::Error> {
                    OBJECT.check(
                        &[$($crate::__via!($($via)?; self.$field)),*],
                        $crate::__if_any!($($crate::__via!($($extra_via)?; self.$extra))?),
                        $crate::__if_any!($(&self.$unknown)?),
                    )?;
                    if $crate::__is_any!($([$($whole),*])?) { $crate::generated::check_whole(self, OBJECT.rules) } else { Ok(()) }
                }
            }
        };
        $crate::__checked_serde!($name);
    };
}

/// A tuple struct. Each row is `name = index: presence(rules...)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __tuple {
    ($name:ident where [$($whole:expr),*];
        $($item:ident = $index:tt $(as $via:ident)?: $presence:ident($($rule:expr),*);)*
        $(+ $rest:ident = $rest_index:tt $(as $rest_via:ident)?: [$($rest_rule:expr),*];)?
    ) => {
        const _: () = {
            static TUPLE: $crate::generated::Tuple = {
                use $crate::generated::vocabulary::*;
                $crate::generated::Tuple {
                    positions: &[$(Field::$presence("", &[$($rule),*])),*],
                    rest: $crate::__if_any!($(&[$($rest_rule),*])?),
                    rules: &[$($whole),*],
                }
            };

            impl $crate::generated::Decode for $name {
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    $(let mut $item = None;)*
                    $(let mut $rest = Vec::new();)?
                    TUPLE.read(
                        input,
                        &mut [$($crate::__via!($($via)?; mut $item)),*],
                        $crate::__if_any!($($crate::__via!($($rest_via)?; mut $rest))?),
                    )?;
                    #[allow(unreachable_patterns)]
                    match ($($item,)*) {
                        ($($crate::__filled!($presence $item),)*) => Ok(Self($($item,)* $($rest)?)),
                        _ => Err($crate::generated::incomplete()),
                    }
                }
            }

            impl $crate::generated::Check for $name {
                fn check(&self, _: $crate::generated::Rules) -> ::core::result::Result<(), $crate::Error> {
                    let mut items = TUPLE.checker();
                    $(match $crate::__position!($presence self.$index) {
                        Some(item) => items.push($crate::__via!($($via)?; *item))?,
                        None => items.skip(),
                    })*
                    $(for item in &self.$rest_index {
                        items.push($crate::__via!($($rest_via)?; *item))?;
                    })?
                    items.finish()?;
                    $crate::generated::check_whole(self, TUPLE.rules)
                }
            }

            impl $name {
                fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    use $crate::serde::ser::SerializeSeq as _;
                    let mut items = serializer.serialize_seq(None)?;
                    $(if let Some(item) = $crate::__position!($presence self.$index) {
                        items.serialize_element(item)?;
                    })*
                    $(self.$rest_index.iter().try_for_each(|item| items.serialize_element(item))?;)?
                    items.end()
                }
            }
        };
        $crate::__checked_serde!($name);
    };
}

/// A struct around one value.
#[doc(hidden)]
#[macro_export]
macro_rules! __newtype {
    ($name:ident $(as $via:ident)?: [$($rule:expr),*]) => {
        const _: () = {
            static RULES: $crate::generated::Rules = {
                #[allow(unused_imports)]
                use $crate::generated::vocabulary::*;
                &[$($rule),*]
            };

            impl $crate::generated::Decode for $name {
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    let mut value = None;
                    input.under(RULES, $crate::__via!($($via)?; mut value))?;
                    value.map(Self).ok_or_else($crate::generated::incomplete)
                }
            }

            impl $crate::generated::Check for $name {
                fn check(&self, _: $crate::generated::Rules) -> ::core::result::Result<(), $crate::Error> {
                    $crate::generated::Check::check($crate::__via!($($via)?; self.0), RULES)
                }
            }
        };
        $crate::__checked_serde!($name);
    };
}

/// An enum with data. Each row is `Variant: JsonType [tags] [rules]`.
#[doc(hidden)]
#[macro_export]
macro_rules! __union {
    ($name:ident $(by $tag:literal)? $(narrowed by $key:literal)? $(, $exclusive:ident)?;
        $($variant:ident $(as $via:ident)?: $kind:ident [$($tag_value:expr),*] [$($rule:expr),*];)*
        $(.. $other:ident: $common:ty;)?
    ) => {
        const _: () = {
            static UNION: $crate::generated::Union = {
                #[allow(unused_imports)]
                use $crate::generated::vocabulary::*;
                $crate::generated::Union {
                    variants: &[$($crate::generated::Variant {
                        kind: $crate::__kind!($kind),
                        tags: &[$($tag_value),*],
                        rules: &[$($rule),*],
                    }),*],
                    tag: $crate::__if_any!($($tag)?),
                    narrowed_by: $crate::__if_any!($($key)?),
                    open: $crate::__is_any!($($other)?),
                    exclusive: $crate::__is_any!($($exclusive)?),
                }
            };

            impl $crate::generated::Decode for $name {
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    UNION.decode(input, &[
                        $(|input| $crate::__decode!($($via)?; input).map(Self::$variant),)*
                        $(|input| UNION.unknown(input, &mut None::<$common>).map(Self::$other),)?
                    ])
                }
            }

            impl $crate::generated::Check for $name {
                fn check(&self, _: $crate::generated::Rules) -> ::core::result::Result<(), $crate::Error> {
                    enum __Index { $($variant),* }
                    match *self {
                        $(Self::$variant(ref value) => {
                            let rules = UNION.variants[__Index::$variant as usize].rules;
                            $crate::generated::Check::check($crate::__via!($($via)?; *value), rules)
                        })*
                        $(Self::$other(_) => Ok(()),)?
                    }
                }
            }
        };
        $crate::__checked_serde!($name);
    };
}

/// An enum of strings or integers. Each row is `Variant = value`.
#[doc(hidden)]
#[macro_export]
macro_rules! __values {
    ($name:ident: str; $($variant:ident = $wire:literal;)* $(.. $other:ident;)?) => {
        impl $name {
            /// The value as it is written on the wire.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $wire,)*
                    $(Self::$other(value) => value,)?
                }
            }
        }

        /// Takes only the values that the contract lists.
        impl ::core::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> ::core::result::Result<Self, $crate::Error> {
                match text {
                    $($wire => Ok(Self::$variant),)*
                    _ => Err($crate::generated::not_one_of(&[$($wire),*])),
                }
            }
        }

        $crate::__values!(@impls $name, String, text, as_str, serialize_str; $($variant = $wire;)* $(.. $other;)?);
    };
    ($name:ident: i64; $($variant:ident = $wire:literal;)* $(.. $other:ident;)?) => {
        impl $name {
            /// The value as it is written on the wire.
            pub fn as_i64(&self) -> i64 {
                match self {
                    $(Self::$variant => $wire,)*
                    $(Self::$other(value) => **value,)?
                }
            }
        }

        $crate::__values!(@impls $name, i64, integer, as_i64, serialize_i64; $($variant = $wire;)* $(.. $other;)?);
    };
    (@from $name:ident, $owned:ty; $closed:tt) => {};
    (@from $name:ident, $owned:ty; [$($variant:ident = $wire:literal;)*] $other:ident) => {
        impl From<$crate::Unlisted<$owned>> for $name {
            #[inline]
            fn from(value: $crate::Unlisted<$owned>) -> Self {
                match value {
                    $(_ if *value == $wire => Self::$variant,)*
                    _ => Self::$other(value),
                }
            }
        }
    };
    (@impls $name:ident, $owned:ty, $read:ident, $get:ident, $write:ident; $($variant:ident = $wire:literal;)* $(.. $other:ident;)?) => {
        impl $crate::generated::Decode for $name {
            fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                #[allow(unreachable_patterns)]
                match input.$read()? {
                    $($wire => Ok(Self::$variant),)*
                    $(value => Ok(Self::$other(input.unlisted(value.to_owned()))),)?
                    _ => Err($crate::generated::not_one_of(&[$(::core::stringify!($wire)),*])),
                }
            }
        }

        impl $name {
            /// The same value in another open enum, such as this one's twin in the next major version.
            pub fn convert<__T: From<$crate::Unlisted<$owned>>>(&self) -> __T {
                $crate::Unlisted::<$owned>::of_contract(self.$get().to_owned()).into()
            }
        }

        $crate::__values!(@from $name, $owned; [$($variant = $wire;)*] $($other)?);

        impl $crate::generated::Check for $name {
            fn check(&self, rules: $crate::generated::Rules) -> ::core::result::Result<(), $crate::Error> {
                use $crate::generated::Check as _;
                if rules.is_empty() { Ok(()) } else { self.$get().check(rules) }
            }
        }

        impl $crate::serde::Serialize for $name {
            fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                serializer.$write(self.$get())
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.$get(), f)
            }
        }

        $crate::__deserialize!($name);
    };
}

/// `Serialize` as a check before the derived writer, which `#[serde(remote)]` made an inherent function.
#[doc(hidden)]
#[macro_export]
macro_rules! __checked_serde {
    ($name:ident) => {
        impl $crate::serde::Serialize for $name {
            fn serialize<__S: $crate::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                match $crate::generated::Checked::open(self) {
                    Ok(_checked) => $name::serialize(self, serializer),
                    Err(error) => Err($crate::serde::ser::Error::custom(error)),
                }
            }
        }

        $crate::__deserialize!($name);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __deserialize {
    ($name:ident) => {
        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<__D: $crate::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::generated::deserialize(deserializer)
            }
        }
    };
}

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
