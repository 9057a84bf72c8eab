//! The impls of structs and unions, from a table of its wire form.
//!
//! Everything that is the same for all types stays out of the generated source, and nearly all of
//! it out of the user's build: an impl only hands its fields to code that is not generic.
//! The functions are `#[inline]`, so that a crate of contracts compiles none of them and a service only its own.

/// A struct. Each row is `field: presence("wire name", rules...)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __object {
    ($name:ident $(is $seal:ident)? $(where [$($whole:expr),*])?;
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
                )$(.$seal())?
            };

            impl $crate::generated::Decode for $name {
                #[inline]
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    $(let mut $field = None;)*
                    $(let mut $extra = $crate::Map::new();)?
                    $(let mut $unknown = $crate::UnknownFields::default();)?
                    $crate::__try!(OBJECT.read(
                        input,
                        &mut [$($crate::__via!($($via)?; mut $field)),*],
                        $crate::__if_any!($($crate::__via!($($extra_via)?; mut $extra))?),
                        $crate::__if_any!($(&mut $unknown)?),
                    ));
                    // In a function of its own, so that a debug build's copies are not on the stack at every level.
                    #[allow(unreachable_patterns)]
                    let build = || match ($($field,)*) {
                        ($($crate::__filled!($presence $field),)*) => Ok(Self { $($field,)* $($extra,)? $($unknown,)? }),
                        _ => Err($crate::generated::incomplete()),
                    };
                    build()
                }
            }

            impl $crate::generated::Check for $name {
                #[inline]
                fn check(&self, _: $crate::generated::Rules, depth: usize) -> ::core::result::Result<(), $crate::Error> {
                    OBJECT.check(
                        &[$($crate::__via!($($via)?; self.$field)),*],
                        $crate::__if_any!($($crate::__via!($($extra_via)?; self.$extra))?),
                        $crate::__if_any!($(&self.$unknown)?),
                        depth,
                    )
                    $(.and_then(|()| $crate::__given!([$($whole),*] $crate::generated::check_whole(self, OBJECT.rules))))?
                }
            }
        };
        $crate::__checked_serde!($name, |this, serializer| $crate::__write_object!(serializer, $name;
            $($wire: $presence this.$field, [$($via)?];)*
            + $(this.$extra, [$($extra_via)?];)? $(this.$unknown, [];)?
        ));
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
                #[inline]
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
                #[inline]
                fn check(&self, _: $crate::generated::Rules, depth: usize) -> ::core::result::Result<(), $crate::Error> {
                    let mut items = TUPLE.checker(depth)?;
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
        };
        $crate::__checked_serde!($name, |this, serializer| {
            use $crate::serde::ser::SerializeSeq as _;
            #[allow(unused_mut)]
            let mut items = serializer.serialize_seq(None)?;
            $(if let Some(item) = $crate::__position!($presence this.$index) {
                items.serialize_element($crate::__written!($($via)?; item))?;
            })*
            $(for item in &this.$rest_index {
                items.serialize_element($crate::__written!($($rest_via)?; item))?;
            })?
            items.end()
        });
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
                #[inline]
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    let mut value = None;
                    input.under(RULES, $crate::__via!($($via)?; mut value))?;
                    value.map(Self).ok_or_else($crate::generated::incomplete)
                }
            }

            impl $crate::generated::Check for $name {
                #[inline]
                fn check(&self, _: $crate::generated::Rules, depth: usize) -> ::core::result::Result<(), $crate::Error> {
                    $crate::generated::check_inner($crate::__via!($($via)?; self.0), RULES, depth)
                }
            }
        };
        $crate::__checked_serde!($name, |this, serializer| {
            $crate::serde::Serialize::serialize($crate::__written!($($via)?; &this.0), serializer)
        });
    };
}

/// An enum with data. Each row is `Variant: JsonType [tags] [rules]`.
#[doc(hidden)]
#[macro_export]
macro_rules! __union {
    ($name:ident $(by $tag:literal)? $(narrowed by $key:literal)? $(with $joint:literal [$($joint_value:expr),*])*;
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
                    joint_tags: &[$(($joint, &[$($joint_value),*])),*],
                    open: $crate::__is_any!($($other)?),
                }
            };

            impl $crate::generated::Decode for $name {
                #[inline]
                fn decode(input: $crate::generated::Input<'_>) -> ::core::result::Result<Self, $crate::Error> {
                    UNION.decode(input, &[
                        $(|input| $crate::__decode!($($via)?; input).map(Self::$variant),)*
                        $(|input| UNION.unknown(input, &mut None::<$common>).map(Self::$other),)?
                    ])
                }
            }

            impl $crate::generated::Check for $name {
                #[inline]
                fn check(&self, _: $crate::generated::Rules, depth: usize) -> ::core::result::Result<(), $crate::Error> {
                    enum __Index { $($variant),* }
                    match *self {
                        $(Self::$variant(ref value) => {
                            let rules = UNION.variants[__Index::$variant as usize].rules;
                            $crate::generated::check_inner($crate::__via!($($via)?; *value), rules, depth)
                        })*
                        $(Self::$other(ref value) => $crate::generated::check_unknown(value, &mut None::<Self>, depth),)?
                    }
                }
            }
        };
        $crate::__checked_serde!($name, |this, serializer| match *this {
            $($name::$variant(ref value) => $crate::serde::Serialize::serialize($crate::__written!($($via)?; value), serializer),)*
            $($name::$other(ref value) => $crate::serde::Serialize::serialize(value, serializer),)?
        });
    };
}
