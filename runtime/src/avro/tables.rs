//! The impls of generated types, from a table of their fields or variants.

/// Each row of a record is `field = position`, and of an enum or a union `Variant = position`.
#[doc(hidden)]
#[macro_export]
macro_rules! __avro {
    (own_schema) => {
        #[inline]
        fn own_schema() -> &'static $crate::avro::internal::OwnSchema {
            static OWN: $crate::avro::internal::OwnSchema = $crate::avro::internal::OwnSchema::new();
            &OWN
        }
    };
    (contract $name:ident $(key $pointer:literal in $(.$member:ident)?)?) => {
        impl $crate::generated::Binary for $name {
            #[inline]
            fn read(body: &$crate::generated::Body<'_>) -> ::core::result::Result<Self, $crate::Error> {
                $crate::generated::read_body(body)
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>, target: &$crate::generated::Target) -> ::core::result::Result<(), $crate::Error> {
                $crate::generated::write_body(self, out, target)
            }

            #[inline]
            fn fingerprint(&self) -> ::core::option::Option<u64> {
                $crate::avro::internal::own::<Self>().ok().map($crate::avro::internal::Own::fingerprint)
            }

            #[inline]
            fn key(&self) -> ::core::option::Option<String> {
                $crate::__if_any!($($crate::avro::internal::key_in(&self $(.$member)?, $pointer)?)?)
            }
        }
    };
    (record $name:ident $count:literal; $($field:ident = $at:literal;)*) => {
        $crate::__avro!(@impls $name, |decoder, step| {
            $(let mut $field = None;)*
            for field in $crate::__try!(decoder.fields(step)) {
                match field.position {
                    $($at => $field = Some($crate::__try!(decoder.field(field))),)*
                    _ => $crate::__try!(decoder.skip_field(field)),
                }
            }
            decoder.leave();
            // In a function of its own, so that a debug build's copies are not on the stack at every level.
            #[allow(unreachable_patterns)]
            let build = || match ($($field,)*) {
                ($(Some($field),)*) => Ok(Self { $($field),* }),
                _ => Err($crate::generated::incomplete()),
            };
            build()
        }, |this, encoder, ty| {
            let _fields = $crate::__try!(encoder.fields::<$count>(ty));
            $($crate::__try!(encoder.field(&this.$field, &_fields[$at]));)*
            encoder.leave();
            Ok(())
        });
    };
    (enum $name:ident $other:ident; $($variant:ident = $at:literal;)*) => {
        $crate::__avro!(@impls $name, |decoder, step| {
            let symbol = $crate::__try!(decoder.symbol(step));
            Ok(match symbol.position {
                $(Some($at) => Self::$variant,)*
                _ => Self::$other($crate::Unlisted::of_contract(symbol.name.clone())),
            })
        }, |this, encoder, ty| match this {
            $(Self::$variant => Ok(encoder.long($at)),)*
            Self::$other(symbol) => encoder.symbol(symbol, ty),
        });
    };
    (union $name:ident; $($variant:ident = $at:literal;)*) => {
        $crate::__avro!(@impls $name, |decoder, step| match step.variant {
            $($at => $crate::avro::internal::Read::read(decoder, step).map(Self::$variant),)*
            _ => Err($crate::generated::incomplete()),
        }, |this, encoder, ty| match this {
            $(Self::$variant(value) => $crate::avro::internal::Write::write(value, encoder, ty),)*
        }, match this {
            $(Self::$variant(_) => Some($at),)*
        });
    };
    // The JSON impls of a union whose values stand under their branches' names.
    (keyed $name:ident; $($variant:ident $(as $via:ident)?: $key:literal [$($rule:expr),*] = $at:literal;)*) => {
        const _: () = {
            static RULES: &[$crate::generated::Rules] = {
                #[allow(unused_imports)]
                use $crate::generated::vocabulary::*;
                &[$(&[$($rule),*]),*]
            };

            impl $crate::generated::Decode for $name {
                #[inline]
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    $crate::avro::internal::read_keyed(input, &[$($key),*], RULES, &[
                        $(|input| $crate::__decode!($($via)?; input).map(Self::$variant),)*
                    ])
                }
            }

            impl $crate::generated::Check for $name {
                #[inline]
                fn check(&self, _: $crate::generated::Rules, depth: usize) -> ::core::result::Result<(), $crate::Error> {
                    match *self {
                        $(Self::$variant(ref value) => {
                            $crate::avro::internal::check_keyed($crate::__via!($($via)?; *value), $key, RULES[$at], depth)
                        })*
                    }
                }
            }
        };
        $crate::__checked_serde!($name, |this, serializer| match *this {
            $($name::$variant(ref value) => serializer.collect_map([($key, $crate::__written!($($via)?; value))]),)*
        });
    };
    (newtype $name:ident) => {
        $crate::__avro!(@impls $name, |decoder, step| $crate::avro::internal::Read::read(decoder, step).map(Self),
            |this, encoder, ty| $crate::avro::internal::Write::write(&this.0, encoder, ty),
            $crate::avro::internal::Write::variant(&this.0));
    };
    (@impls $name:ident, |$decoder:ident, $step:ident| $read:expr, |$this:ident, $encoder:ident, $ty:ident| $write:expr $(, $variant:expr)?) => {
        impl $crate::avro::internal::Read for $name {
            #[inline]
            fn read<'a>(
                $decoder: &mut $crate::avro::internal::Decoder<'a>,
                $step: &'a $crate::avro::internal::Step,
            ) -> ::core::result::Result<Self, $crate::Error> {
                $read
            }
        }

        impl $crate::avro::internal::Write for $name {
            #[allow(unused_variables)]
            #[inline]
            fn write<'a>(
                &self,
                $encoder: &mut $crate::avro::internal::Encoder<'a>,
                $ty: &'a $crate::avro::internal::Type,
            ) -> ::core::result::Result<(), $crate::Error> {
                let $this = self;
                $write
            }

            $(#[inline]
            fn variant(&self) -> ::core::option::Option<usize> {
                let $this = self;
                $variant
            })?
        }
    };
}
