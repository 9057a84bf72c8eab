//! The impls that make one of prost's types a contract.

#[doc(hidden)]
#[macro_export]
macro_rules! __protobuf {
    ($name:ident, $package:literal, $short_name:literal, $table:expr, |$message:ident| $key:expr) => {
        const _: () = {
            use ::core::option::Option::{self, None, Some};
            use ::core::result::Result::{self, Ok};
            use ::std::string::{String, ToString};
            use $crate::generated::protobuf_codec as codec;

            impl $crate::prost::Name for $name {
                const NAME: &'static str = $short_name;
                const PACKAGE: &'static str = $package;

                fn full_name() -> String {
                    ::core::concat!($package, ".", $short_name).trim_start_matches('.').to_string()
                }

                fn type_url() -> String {
                    ::std::format!("type.googleapis.com/{}", Self::full_name())
                }
            }

            impl $crate::Protobuf for $name {
                const TABLE: codec::Table = {
                    use codec::field;
                    codec::Table(const { $table })
                };
            }

            impl $crate::generated::Binary for $name {
                #[inline]
                fn read(body: &$crate::generated::Body<'_>) -> Result<Self, $crate::Error> {
                    codec::read(body)
                }

                #[inline]
                fn write(
                    &self,
                    out: &mut ::std::vec::Vec<u8>,
                    _: &$crate::generated::Target,
                ) -> Result<(), $crate::Error> {
                    codec::write(self, out)
                }

                #[allow(unused_variables)]
                #[inline]
                fn key(&self) -> Option<String> {
                    let $message = self;
                    // proto3 cannot tell an empty string from a missing one.
                    Option::<String>::filter($key, |key| !key.is_empty())
                }
            }

            impl $crate::generated::Decode for $name {
                #[inline]
                fn decode(input: $crate::generated::Input<'_>) -> Result<Self, $crate::Error> {
                    codec::from_base64(&input)
                }
            }

            impl $crate::generated::Check for $name {
                fn check(&self, _: $crate::generated::Rules, _: usize) -> Result<(), $crate::Error> {
                    Ok(())
                }
            }

            impl $crate::serde::Serialize for $name {
                fn serialize<__S: $crate::serde::Serializer>(&self, serializer: __S) -> Result<__S::Ok, __S::Error> {
                    codec::to_base64(self, serializer)
                }
            }

            $crate::__deserialize!($name, deserialize);
        };
    };
}
