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

/// The expression alone. A repetition must name one of its variables, which goes in the brackets.
#[doc(hidden)]
#[macro_export]
macro_rules! __given {
    ($unused:tt $value:expr) => {
        $value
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
    (SnakeCase; $($place:tt)*) => {
        $crate::__via!(; $($place)*)
    };
    ($via:ident; mut $place:expr) => {
        &mut $crate::generated::Custom(&mut $place)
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
    (SnakeCase; $input:expr) => {
        $crate::generated::Decode::decode($input)
    };
    ($via:ident; $input:expr) => {
        $crate::generated::Custom::decode($input)
    };
}

/// A reference to a value as it is written, from a reference to the value.
#[doc(hidden)]
#[macro_export]
macro_rules! __written {
    (; $value:expr) => {
        $value
    };
    ($via:ident; $value:expr) => {
        &$crate::generated::$via($value)
    };
}

/// `?`, without the two functions that a debug build would compile for each type.
#[doc(hidden)]
#[macro_export]
macro_rules! __try {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

/// The pattern that takes a field's value out of its sink.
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

/// A field or a tuple's position as an `Option` of a reference.
#[doc(hidden)]
#[macro_export]
macro_rules! __position {
    (required $place:expr) => {
        Some(&$place)
    };
    ($optional:ident $place:expr) => {
        match $place {
            Some(ref value) => Some(value),
            None => None,
        }
    };
}

/// Runs `$write` with a reference to a field's value, if it has one, and returns its error.
#[doc(hidden)]
#[macro_export]
macro_rules! __if_present {
    (required $place:expr, |$value:ident| $write:expr) => {
        let $value = &$place;
        if let Err(error) = $write {
            return Err(error);
        }
    };
    ($optional:ident $place:expr, |$value:ident| $write:expr) => {
        if let Some($value) = &$place {
            if let Err(error) = $write {
                return Err(error);
            }
        }
    };
}

/// How many values a field writes.
#[doc(hidden)]
#[macro_export]
macro_rules! __count {
    (required $place:expr) => {
        1
    };
    ($optional:ident $place:expr) => {
        Option::is_some(&$place) as usize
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
