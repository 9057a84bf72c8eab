//! What each Avro type is in Rust and in JSON, apart from those that hold others.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use event_contracts_base::avro::{self, Kind as Avro, Logical, Unit};

use crate::model::{Custom, Format, Kind, Number, Pattern, Rule, Type};

const CLOCK: &str = "(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]";

/// `None` for an enum, a record, an array, a map or a union.
pub fn scalar(ty: &avro::Type) -> Option<Type> {
    let formatted = |format, name: &str| Type { format: Some(name.to_owned()), ..Type::of(Kind::Formatted(format)) };
    let clock = |unit: Unit| format!(r"{CLOCK}(?:\.[0-9]{{1,{}}}0*)?$", unit as u8);
    Some(match (ty.logical, &ty.kind) {
        (Some(Logical::Uuid), _) => formatted(Format::Uuid, "uuid"),
        (Some(Logical::Date), _) => formatted(Format::Date, "date"),
        (Some(Logical::Timestamp(_)), _) => formatted(Format::DateTime, "date-time"),
        (Some(Logical::Time(unit)), _) => text("Time", "time-local", &format!("^{}", clock(unit)), Vec::new()),
        (Some(Logical::LocalTimestamp(unit)), _) => {
            let pattern = format!("^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}T{}", clock(unit));
            text("LocalTimestamp", "date-time-local", &pattern, Vec::new())
        }
        (Some(Logical::Decimal { precision, scale }), _) => {
            let digits = |most: u16| if most == 0 { "0".to_owned() } else { format!("[0-9]{{1,{most}}}") };
            let pattern = format!(r"^-?{}(?:\.{}0*)?$", digits(precision - scale), digits(scale));
            text("Decimal", "decimal", &pattern, Vec::new())
        }
        (_, Avro::Null) => Type::of(Kind::Null),
        (_, Avro::Boolean) => Type::of(Kind::Boolean),
        (_, Avro::Int) => {
            let rules = vec![Rule::Minimum(Number::Int(i32::MIN.into())), Rule::Maximum(Number::Int(i32::MAX.into()))];
            built_in("i32".to_owned(), Type { rules, ..Type::of(Kind::I64) })
        }
        (_, Avro::Long) => Type::of(Kind::I64),
        (_, Avro::Float) => built_in("f32".to_owned(), Type::of(Kind::F64)),
        (_, Avro::Double) => Type::of(Kind::F64),
        (_, Avro::String) => Type::of(Kind::String),
        (_, Avro::Bytes) => base64(&format!("(?:{}|{})?", PADDED[1], PADDED[2]), Vec::new()),
        (_, Avro::Fixed(size)) => {
            let length = size.div_ceil(3).saturating_mul(4);
            base64(PADDED[size % 3], vec![Rule::MinLength(length), Rule::MaxLength(length)])
        }
        _ => return None,
    })
}

/// How base64 ends, by the number of bytes in its last group.
const PADDED: [&str; 3] = ["", "[A-Za-z0-9+/][AQgw]==", "[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]="];

fn base64(ending: &str, rules: Vec<Rule>) -> Type {
    text("Bytes", "byte", &format!("^(?:[A-Za-z0-9+/]{{4}})*{ending}$"), rules)
}

/// One of the runtime's types that is a string in JSON.
fn text(name: &str, format: &str, pattern: &str, mut rules: Vec<Rule>) -> Type {
    thread_local! {
        /// There are few of them, and each is used by many fields.
        static PATTERNS: RefCell<HashMap<String, Option<Rc<Pattern>>>> = RefCell::default();
    }
    let compile = || Pattern::compile(pattern).ok().map(Rc::new);
    let compiled = PATTERNS.with_borrow_mut(|known| known.entry(pattern.to_owned()).or_insert_with(compile).clone());
    rules.extend(compiled.map(Rule::Matches));
    let wire = Type { rules, format: Some(format.to_owned()), ..Type::of(Kind::String) };
    built_in(format!("event_contracts::avro::{name}"), wire)
}

fn built_in(path: String, wire: Type) -> Type {
    Type::of(Kind::Custom(Box::new(Custom { path, parameters: Vec::new(), wire, is_built_in: true })))
}
