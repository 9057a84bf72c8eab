//! The impls of the enums over contracts: `Event`, and each channel's `Message`.
//!
//! The functions are `#[inline]` so that a crate compiles only those that it calls.

/// `Event`. Each row is `Variant(Type) after EarlierMajor;`, under the variant's `cfg`.
#[doc(hidden)]
#[macro_export]
macro_rules! __event {
    ($name:ident; $($(#[$cfg:meta])* $variant:ident($type:ty) $(after $earlier:ty)?;)*) => {
        $crate::__payloads! { $name, contracts, Other; $($(#[$cfg])* $variant($type);)* }

        #[allow(deprecated)]
        const _: () = {
            impl ::core::convert::From<$crate::wire::Other> for $name {
                #[inline]
                fn from(other: $crate::wire::Other) -> Self {
                    Self::Other(other)
                }
            }

            impl $crate::serde::Serialize for $name {
                fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    $crate::generated::store_event(self, serializer)
                }
            }

            $crate::__deserialize!($name, load_event);

            $(
                $(#[$cfg])*
                impl $crate::wire::Lineage for $type {
                    type Majors = $crate::__event!(@majors $($earlier)?);
                }
            )*
        };
    };
    (@majors) => { Self };
    (@majors $earlier:ty) => { (<$earlier as $crate::wire::Lineage>::Majors, Self) };
}

/// A channel's `Message`. Each row is `Variant(Type);`, as `Event` has it.
#[doc(hidden)]
#[macro_export]
macro_rules! __channel {
    ($name:ident in $event:ty; $($variant:ident($type:ty);)*) => {
        $crate::__payloads! { $name, on_one_channel; $($variant($type);)* }

        impl $name {
            /// Reads a bare payload as the message that it names or fits best, as `Wire::inline` does.
            #[inline]
            pub fn from_json(json: &[u8]) -> ::core::result::Result<Self, $crate::Error> {
                $crate::generated::read_bare(json)
            }

            /// Checks the payload against its contract and writes it as compact JSON.
            #[inline]
            pub fn to_json(&self) -> ::core::result::Result<::std::vec::Vec<u8>, $crate::Error> {
                match *self {
                    $(Self::$variant(ref payload) => $crate::Contract::to_json(payload),)*
                }
            }
        }

        /// Gives the event back if it is not one of this channel's.
        impl ::core::convert::TryFrom<$event> for $name {
            type Error = $event;

            #[inline]
            fn try_from(event: $event) -> ::core::result::Result<Self, $event> {
                type Event = $event;
                match event {
                    $(Event::$variant(payload) => Ok(Self::$variant(payload)),)*
                    other => Err(other),
                }
            }
        }
    };
}

/// `Payload`, and `From` for each contract. `$view` is the method of `Index` that gives the contracts.
#[doc(hidden)]
#[macro_export]
macro_rules! __payloads {
    ($name:ident, $view:ident $(, $other:ident)?; $($(#[$cfg:meta])* $variant:ident($type:ty);)*) => {
        #[allow(deprecated, unused_imports)]
        const _: () = {
            use ::core::result::Result::{self, Err, Ok};
            use $crate::generated::{Contracts, Index, Input, Outgoing, Row};

            const ROWS: &[Row<$name>] = &[$(
                $(#[$cfg])*
                Row(<$type as $crate::Contract>::INFO, |input| match <$type as $crate::Contract>::READ(input) {
                    Ok(payload) => Ok($name::$variant(payload)),
                    Err(error) => Err(error),
                })
            ),*];

            impl $crate::wire::Payload for $name {
                #[inline]
                fn contracts() -> Contracts<'static> {
                    static INDEX: ::std::sync::OnceLock<Index> = ::std::sync::OnceLock::new();
                    INDEX.get_or_init(|| Index::new(ROWS.iter().map(|row| row.0).collect())).$view()
                }

                #[inline]
                fn read(at: usize, input: Input<'_>) -> Result<Self, $crate::Error> {
                    ROWS.get(at).ok_or_else($crate::generated::incomplete)?.1(input)
                }

                #[inline]
                fn outgoing(&self) -> Outgoing<'_> {
                    match *self {
                        $($(#[$cfg])* Self::$variant(ref payload) => Outgoing::Known(payload),)*
                        $(Self::$other(ref other) => Outgoing::Other(other),)?
                    }
                }
            }

            $(
                $(#[$cfg])*
                impl ::core::convert::From<$type> for $name {
                    #[inline]
                    fn from(payload: $type) -> Self {
                        Self::$variant(payload)
                    }
                }
            )*
        };
    };
}
