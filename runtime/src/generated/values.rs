//! The impls of an enum of values.

/// An enum of strings or integers. Each row is `Variant = value`.
#[doc(hidden)]
#[macro_export]
macro_rules! __values {
    ($name:ident: str; $($variant:ident = $wire:literal;)* $(.. $other:ident;)?) => {
        impl $name {
            /// The value as it is written on the wire.
            #[inline]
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

            #[inline]
            fn from_str(text: &str) -> ::core::result::Result<Self, $crate::Error> {
                match text {
                    $($wire => Ok(Self::$variant),)*
                    _ => Err($crate::generated::not_one_of(&[$($wire),*])),
                }
            }
        }

        $crate::__values!(@impls $name, String, text, as_str, serialize_str, deserialize; $($variant = $wire;)* $(.. $other;)?);
    };
    ($name:ident: i64; $($variant:ident = $wire:literal;)* $(.. $other:ident;)?) => {
        impl $name {
            /// The value as it is written on the wire.
            #[inline]
            pub fn as_i64(&self) -> i64 {
                match self {
                    $(Self::$variant => $wire,)*
                    $(Self::$other(value) => **value,)?
                }
            }
        }

        $crate::__values!(@impls $name, i64, integer, as_i64, serialize_i64, deserialize_integer; $($variant = $wire;)* $(.. $other;)?);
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
    (@impls $name:ident, $owned:ty, $read:ident, $get:ident, $write:ident, $deserialize:ident; $($variant:ident = $wire:literal;)* $(.. $other:ident;)?) => {
        impl $crate::generated::Decode for $name {
            #[inline]
            fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                #[allow(unreachable_patterns)]
                match input.$read()? {
                    $($wire => Ok(Self::$variant),)*
                    $(value if input.is_tolerant() => Ok(Self::$other(input.unlisted(value.to_owned()))),)?
                    _ => Err($crate::generated::not_one_of(&[$(::core::stringify!($wire)),*])),
                }
            }
        }

        impl $name {
            /// The values that the contract lists, in its order.
            pub const LISTED: &'static [Self] = &[$(Self::$variant),*];

            /// The same value in another open enum, such as this one's twin in the next major version.
            pub fn convert<__T: From<$crate::Unlisted<$owned>>>(&self) -> __T {
                $crate::Unlisted::<$owned>::of_contract(self.$get().to_owned()).into()
            }
        }

        $crate::__values!(@from $name, $owned; [$($variant = $wire;)*] $($other)?);

        impl $crate::generated::Check for $name {
            #[inline]
            fn check(&self, rules: $crate::generated::Rules, depth: usize) -> ::core::result::Result<(), $crate::Error> {
                use $crate::generated::Check as _;
                if rules.is_empty() { Ok(()) } else { self.$get().check(rules, depth) }
            }
        }

        impl $crate::serde::Serialize for $name {
            fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                serializer.$write(self.$get())
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.$get(), f)
            }
        }

        $crate::__deserialize!($name, $deserialize);
    };
}
