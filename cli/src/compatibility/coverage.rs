//! Where each part of a type is compared. A field that is added to the model does not compile until it has a line here.
//!
//! Contracts, routing, channels and options are taken apart in the same way, in the files that compare them.

use event_contracts_codegen::model::{
    Body, Custom, Definition, Enum, Extra, Field, Kind, Notes, Struct, Tuple, Type, Union, Variant,
};

/// Gives each field of a struct to the function that compares it, or else says why it needs none.
macro_rules! compared {
    ($($name:ident { $($field:ident: $by:literal,)* })*) => {
        $(const _: fn(&$name) = |$name { $($field: _),* }| {};)*
    };
}

compared! {
    Type {
        kind: "Walk::types",
        nullable: "Walk::json_types",
        rules: "Walk::rules",
        format: "Walk::formats",
        sensitive: "Walk::notes",
        annotations: "Walk::annotations",
    }
    Custom {
        wire: "Walk::types",
        path: "Api, since it changes only the Rust",
        parameters: "Api",
        is_built_in: "Api",
    }
    Definition {
        body: "Walk::containers and Walk::scalars",
        notes: "Walk::notes",
        origin: "Counterparts::moves, since it gives only names",
    }
    Notes {
        description: "Walk::notes",
        deprecated: "Walk::notes",
        sensitive: "Walk::notes",
        default: "Walk::defaults",
        annotations: "Walk::annotations",
        rust_name: "Counterparts::moves",
        span: "nothing: it locates findings",
    }
    Struct {
        fields: "Walk::objects",
        extra: "Walk::rests",
        is_sealed: "nothing: producers write only declared fields, and consumers read tolerantly",
        forbidden: "nothing, for the same reason",
        rules: "Walk::rules",
        keeps_unknown: "nothing: it follows from the rules, the variants and the options",
    }
    Field {
        name: "Walk::objects",
        presence: "Walk::fields",
        ty: "Walk::fields",
        notes: "Walk::fields",
        fixed_value: "Walk::fields, as the type's one value",
        examples: "nothing: only samples use them",
    }
    Extra {
        patterns: "Walk::rests",
        pattern_types: "Walk::rests",
        ty: "Walk::rests",
    }
    Enum {
        values: "Walk::lists",
        closed: "Walk::lists",
    }
    Union {
        variants: "Walk::variants",
        tag: "Walk::tagged",
        joint_tags: "Walk::tagged",
        narrowed_by: "Walk::ambiguities",
        closed: "Walk::openness",
        common: "Walk::obstacle",
        json_form: "Walk::variants, in place of the union",
    }
    Variant {
        ty: "Walk::variant",
        notes: "Walk::variant",
        tags: "Walk::tagged",
        branch: "Counterparts::moves, since it gives only names",
    }
    Tuple {
        positions: "Walk::containers",
        rest: "Walk::containers",
        rules: "Walk::rules",
        required: "Walk::rules, as `minItems`",
    }
}

// A new kind of type needs its cases in `shape`.
const _: fn(&Kind, &Body) = |kind, body| {
    let (Kind::Any
    | Kind::Null
    | Kind::Boolean
    | Kind::I64
    | Kind::U64
    | Kind::F64
    | Kind::String
    | Kind::Formatted(_)
    | Kind::List(_)
    | Kind::Map(_)
    | Kind::Named(_)
    | Kind::Custom(_)) = kind;
    let (Body::Struct(_) | Body::Enum(_) | Body::Union(_) | Body::Tuple(_) | Body::Newtype(_)) = body;
};
