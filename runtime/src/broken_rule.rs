//! The rules that an error can name.

use crate::named::named_enum;

named_enum! {
    /// The rule that an [`Error`](crate::Error) breaks: a JSON Schema keyword, or a rule of JSON, a convention or a broker.
    BrokenRule {
        AdditionalItems = "additionalItems",
        AdditionalProperties = "additionalProperties",
        AnyOf = "anyOf",
        Const = "const",
        Contains = "contains",
        ContentEncoding = "contentEncoding",
        ContentMediaType = "contentMediaType",
        DependentRequired = "dependentRequired",
        Enum = "enum",
        ExclusiveMaximum = "exclusiveMaximum",
        ExclusiveMinimum = "exclusiveMinimum",
        Format = "format",
        Items = "items",
        MaxContains = "maxContains",
        MaxItems = "maxItems",
        MaxLength = "maxLength",
        MaxProperties = "maxProperties",
        Maximum = "maximum",
        MinContains = "minContains",
        MinItems = "minItems",
        MinLength = "minLength",
        MinProperties = "minProperties",
        Minimum = "minimum",
        MultipleOf = "multipleOf",
        Not = "not",
        OneOf = "oneOf",
        Pattern = "pattern",
        PatternProperties = "patternProperties",
        PrefixItems = "prefixItems",
        PropertyNames = "propertyNames",
        Required = "required",
        Type = "type",
        UnevaluatedItems = "unevaluatedItems",
        UnevaluatedProperties = "unevaluatedProperties",
        UniqueItems = "uniqueItems",
        /// The schema allows no value here.
        False = "false",
        /// It is not well-formed JSON.
        Syntax = "syntax",
        /// An object has a key twice.
        RepeatedKey = "repeatedKey",
        /// It is nested too deep.
        Depth = "depth",
        /// It does not fit in memory.
        Size = "size",
        /// The schema itself could not be applied.
        Schema = "schema",
        /// It does not convert to another type or major.
        Conversion = "conversion",
        /// A changed payload would lose fields that it came with.
        UnknownFields = "unknownFields",
        /// A version is malformed, or of the wrong major.
        Version = "version",
        /// Nothing says which contract it is.
        Dispatch = "dispatch",
        /// Two payloads are not copies of one event.
        Dual = "dual",
        /// The contract has no version field for that convention.
        Hybrid = "hybrid",
        /// The payload is in another format, or the convention cannot carry its format.
        Codec = "codec",
        /// The schema that it was written with is not known.
        WriterSchema = "writerSchema",
        /// It is a batch of CloudEvents.
        Batch = "batch",
        /// CloudEvents forbids this attribute.
        Extension = "extension",
        /// A key of an envelope's `metadata` has a method of its own.
        Reserved = "reserved",
        /// A header is missing or malformed, or the broker cannot carry it.
        Header = "header",
        /// A frame is cut off or compressed, or there is no schema id to write.
        Framing = "framing",
        /// It does not fit a channel's address.
        Address = "address",
        /// The broker cannot send to this destination, or there is none.
        Destination = "destination",
        /// Stored AMQP properties are damaged.
        Delivery = "delivery",
        /// The broker has no records without a body.
        Tombstone = "tombstone",
    }
}
