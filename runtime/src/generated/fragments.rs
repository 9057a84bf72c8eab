//! Small choices inside the table macros, which `macro_rules!` can make only through another macro.

#[doc(hidden)]
#[macro_export]
macro_rules! __if_any {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __is_any {
    () => {
        false
    };
    ($present:tt) => {
        true
    };
}

/// A reference to a field, through the adapter that its row names, if any.
#[doc(hidden)]
#[macro_export]
macro_rules! __via {
    (; mut $place:expr) => {
        &mut $place
    };
    (; $place:expr) => {
        &$place
    };
    ($via:ident; mut $place:expr) => {
        &mut $crate::generated::$via(&mut $place)
    };
    ($via:ident; $place:expr) => {
        &$crate::generated::$via(&$place)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __decode {
    (; $input:expr) => {
        $crate::generated::Decode::decode($input)
    };
    ($via:ident; $input:expr) => {
        $crate::generated::$via::decode($input)
    };
}

/// The pattern that takes a field's value out of its slot.
#[doc(hidden)]
#[macro_export]
macro_rules! __filled {
    (required $field:ident) => {
        Some($field)
    };
    ($optional:ident $field:ident) => {
        $field
    };
}

/// A tuple position as an `Option` of a reference.
#[doc(hidden)]
#[macro_export]
macro_rules! __position {
    (required $place:expr) => {
        Some(&$place)
    };
    (optional $place:expr) => {
        $place.as_ref()
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kind {
    (Any) => {
        None
    };
    ($kind:ident) => {
        Some($crate::generated::Kind::$kind)
    };
}
