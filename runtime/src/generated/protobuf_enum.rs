//! The impls of an enum whose values travel by name or by number.

/// Each row is `Variant = "NAME" | number`.
#[doc(hidden)]
#[macro_export]
macro_rules! __protobuf_enum {
    ($name:ident; $($variant:ident = $text:literal | $number:literal;)*) => {
        impl $crate::generated::Decode for $name {
            #[inline]
            fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                if input.kind() == $crate::generated::Kind::Number {
                    return Ok(match input.integer()? {
                        $($number => Self::$variant($crate::Spelling::NUMBER),)*
                        number if input.is_tolerant() => Self::OtherNumber(input.unlisted(number)),
                        _ => return Err($crate::generated::not_one_of(&[$(::core::stringify!($number)),*])),
                    });
                }
                Ok(match input.text_or("a number or a string")? {
                    $($text => Self::$variant($crate::Spelling::NAME),)*
                    text if input.is_tolerant() => Self::Other(input.unlisted(text.to_owned())),
                    _ => return Err($crate::generated::not_one_of(&[$(::core::stringify!($text)),*])),
                })
            }
        }

        impl $crate::generated::Check for $name {
            #[inline]
            fn check(&self, _: $crate::generated::Rules, _: usize) -> ::core::result::Result<(), $crate::Error> {
                Ok(())
            }
        }

        impl $crate::serde::Serialize for $name {
            fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                match self {
                    $(Self::$variant(spelling) if spelling.is_number() => serializer.serialize_i64($number),)*
                    $(Self::$variant(_) => serializer.serialize_str($text),)*
                    Self::Other(text) => serializer.serialize_str(text),
                    Self::OtherNumber(number) => serializer.serialize_i64(**number),
                }
            }
        }

        $crate::__deserialize!($name, deserialize);
    };
}
