//! What the generator tells the runtime about how a contract is identified and routed.

/// Each sets the field of the same name in the runtime's `ContractInfo`, which documents it.
#[derive(Debug, Clone, Copy)]
pub enum Fact<'a> {
    WireType(&'a str),
    OtherTypes(&'a [&'a str]),
    EnvelopeType(&'a str),
    Topic(&'a str),
    OtherTopics(&'a [&'a str]),
    PartitionKey(&'a str),
    TypeField(&'a str, &'a str),
    TagFields(&'a [(&'a str, &'a str)]),
    VersionField(&'a str),
    MetadataFields(&'a [(&'a str, &'a str)]),
    CorrelationHeader(&'a str),
    ContentType(&'a str),
    Framing(&'a str),
    SubjectStrategy(&'a str),
    NoPayload,
    /// With the full name of its root, which is empty if that has none, and its schema.
    Avro(&'a str, &'a str),
    /// With the message's full name, and its position in its file.
    Protobuf(&'a str, u32),
}
