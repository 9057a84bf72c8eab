//! serde's traits for generated types.
//!
//! serde's derive would leave a public way to write a value unchecked, and takes longer to build.

/// `Serialize` as a check before `$write`, and `Deserialize`.
#[doc(hidden)]
#[macro_export]
macro_rules! __checked_serde {
    ($name:ident, |$this:ident, $serializer:ident| $write:expr) => {
        impl $crate::serde::Serialize for $name {
            fn serialize<__S: $crate::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                // As a function of its own it is optimised twice, which turns each key into one store.
                #[allow(unused_variables)]
                fn write<__S: $crate::serde::Serializer>(
                    $this: &$name,
                    $serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    $write
                }
                match $crate::generated::Checked::open(self) {
                    Ok(_checked) => write(self, serializer),
                    Err(error) => Err($crate::serde::ser::Error::custom(error)),
                }
            }
        }

        $crate::__deserialize!($name, deserialize);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __deserialize {
    ($name:ident, $how:ident) => {
        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<__D: $crate::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::generated::$how(deserializer)
            }
        }
    };
}

/// Writes a struct's fields, and then the maps of its other keys. serde takes such keys only in a map.
#[doc(hidden)]
#[macro_export]
macro_rules! __write_object {
    ($serializer:ident, $name:ident; $($wire:literal: $presence:ident $value:expr, [$($via:ident)?];)* +) => {{
        let counts: &[usize] = &[$($crate::__count!($presence $value)),*];
        #[allow(unused_mut)]
        let mut object = $crate::__try!($crate::serde::Serializer::serialize_struct(
            $serializer,
            ::core::stringify!($name),
            $crate::generated::sum(counts),
        ));
        $($crate::__if_present!($presence $value, |value| {
            $crate::serde::ser::SerializeStruct::serialize_field(&mut object, $wire, $crate::__written!($($via)?; value))
        });)*
        $crate::serde::ser::SerializeStruct::end(object)
    }};
    ($serializer:ident, $name:ident; $($wire:literal: $presence:ident $value:expr, [$($via:ident)?];)* + $($map:expr, [$($map_via:ident)?];)+) => {{
        let mut object = $crate::__try!($crate::serde::Serializer::serialize_map($serializer, None));
        $($crate::__if_present!($presence $value, |value| {
            $crate::serde::ser::SerializeMap::serialize_entry(&mut object, $wire, $crate::__written!($($via)?; value))
        });)*
        $(for (key, value) in $map.iter() {
            $crate::__try!($crate::serde::ser::SerializeMap::serialize_entry(&mut object, key, $crate::__written!($($map_via)?; value)));
        })+
        $crate::serde::ser::SerializeMap::end(object)
    }};
}

#[inline]
pub fn sum(counts: &[usize]) -> usize {
    counts.iter().sum()
}
