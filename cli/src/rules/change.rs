//! Every kind of change, the bump that it needs, and why.

use crate::findings::Bump;

const NEW_MAJOR: &str = "Make this change in a new major version beside the old one, and publish both.";
const NEW_FIELD: &str =
    "Add an optional field for the new form and mark this one `deprecated`, or publish a new major version.";
const RAISE_MINOR: &str = "Raise the minor version, where the contract states one.";
const NOTHING: &str = "It needs no new version.";

rules! {
    /// A kind of difference between two versions of a contract.
    ChangeRule weighs Bump {
        FieldRemoved "field-removed" Major
            "Old readers refuse a message without a required field. Without an optional one they read on, \
             and silently lose what they act on. New readers drop it from old messages."
            "Keep the field and mark it `deprecated`. Remove it in the next major version.";
        FieldRenamed "field-renamed" Major
            "On the wire, a rename is one field removed and another added. Each side misses the other's value."
            "Add the new name as an optional field, write both, and mark the old one `deprecated`.";
        RequiredFieldAdded "required-field-added" Major
            "Old messages in queues, outboxes and dead-letter queues lack the field, and new readers refuse them."
            "Make the field optional, or give it a `default` that is true of old messages.";
        MadeRequired "field-made-required" Major
            "Old producers may leave the field out. New readers refuse such a message, or take a default for \
             what was not known."
            "Keep it optional and always write it. Require it in the next major version.";
        MadeOptional "field-made-optional" Major
            "Old readers count on the field, and new producers may leave it out."
            "Keep it required and keep writing it. Relax it in the next major version.";
        TypeChanged "type-changed" Major
            "A reader refuses a value of another type. Even from integer to number, old readers refuse 1.5."
            NEW_FIELD;
        NullabilityChanged "nullability-changed" Major
            "`null` is a value, distinct from an absent field. A reader that does not expect it refuses it."
            "Leave an optional field out where you would write `null`, or publish a new major version.";
        FormatChanged "format-changed" Major
            "Readers parse `uuid`, `date-time` and `date`, and consumers parse the other formats themselves."
            NEW_FIELD;
        ConstantChanged "constant-changed" Major
            "Readers refuse any value but the constant. Only the version may move, within its major."
            NEW_MAJOR;
        DefaultChanged "default-changed" Major
            "A message without the field would mean one thing to old consumers and another to new ones."
            "Keep the default, and have producers write the new value.";
        BoundChanged "bound-changed" Major
            "Readers enforce bounds. A tighter one refuses old messages, and a looser one lets producers \
             write what old readers refuse."
            "Enforce a tighter limit in the producer alone. For a looser one, publish a new major version.";
        PatternChanged "pattern-changed" Major
            "Readers enforce patterns. A tighter one refuses old messages, and a looser one lets producers \
             write what old readers refuse."
            "Enforce a tighter pattern in the producer alone. For a looser one, publish a new major version.";
        ConditionChanged "condition-changed" Major
            "Readers enforce `if`, `not`, `contains`, `uniqueItems`, `dependentRequired`, `propertyNames` and \
             the like. An edit passes only if each side provably accepts all that the other writes."
            "Apply a new condition only to new fields or new values, or publish a new major version.";
        ValueRemoved "value-removed" Major
            "Old messages still hold the value. New readers take it for an unknown one, or refuse it."
            "Keep the value and stop writing it. Remove it in the next major version.";
        ClosedValueAdded "closed-value-added" Major
            "Readers of a closed enum refuse a value that they do not know."
            NEW_MAJOR;
        SymbolAdded "symbol-added" Major
            "Standard Avro readers refuse a symbol that they do not know, unless their own enum has a `default`."
            "Give the enum a `default` first. Add the symbol in a later change, once every reader has that default.";
        BranchAdded "branch-added" Major
            "Avro readers refuse a branch of a union that they do not have."
            "Put the new type in a new field with a default, or publish a new major version.";
        VariantRemoved "variant-removed" Major
            "Old messages still hold the variant. New readers take it for an unknown one, or refuse it."
            "Keep the variant, mark it `deprecated` and stop writing it. Remove it in the next major version.";
        UnreadableVariantAdded "unreadable-variant-added" Major
            "Old readers keep an unknown variant only if the union is open, the variant requires its tag, and \
             it has the fields that all variants share. Any other they refuse, or mistake for one that they know."
            "Put the new shape in a new optional field, or publish a new major version with a tagged union.";
        VariantsAlike "variants-alike" Major
            "Without a tag, a value is read as the variant that it fits best. An edit that is safe for one variant \
             can make its values fit another, and then the two sides take one message for different things."
            "Give the new field a name that no other variant has, or publish a new major version with a tagged union.";
        TagChanged "tag-changed" Major
            "Readers choose the variant by its tag, and refuse an object without it."
            NEW_MAJOR;
        OpennessChanged "openness-changed" Major
            "`x-closed` promises that no value will ever be added, and makes the Rust enum exhaustive. \
             Readers built under one promise cannot follow the other."
            NEW_MAJOR;
        MeaningChanged "meaning-changed" Major
            "No reader can tell that a number went from cents to euros: every message is read, and misread. \
             `x-meaning` and `x-unit` make that visible. Stating one for the first time cannot be told from a change."
            "Add a field for the new meaning. If you only wrote down what was always true, add a waiver.";
        PartitionKeyChanged "partition-key-changed" Major
            "The events of one aggregate move to another partition, and overtake those still in the old one."
            NEW_MAJOR;
        TopicChanged "topic-changed" Major
            "Old consumers stay subscribed to the old topic, and see nothing more. New ones miss what is still on it."
            "Publish on both topics under a new major version. If you only wrote the topic down, add a waiver.";
        DirectionChanged "direction-changed" Major
            "Those who read what the application sent there, or sent it what it received, are cut off unawares."
            "Keep the operation until nobody relies on it, and then add a waiver.";
        BindingChanged "binding-changed" Major
            "Brokers and consumers go by the content type, the key's type, the exchange, the queue and the place of \
             the correlation id."
            NEW_MAJOR;
        OwnFieldMoved "own-field-moved" Major
            "Where no header or envelope does, a payload's own fields give its type, version, id and correlation. \
             Each side would look for them in another place."
            "Give the new field a name that is not taken for one of those: `contracts show ID` lists them. If a header \
             or an envelope names each message, state that as `wire` in contracts.toml.";
        SettingChanged "setting-changed" Major
            "`wire` decides what a record looks like. Without `null-as-absent` readers refuse messages that they \
             took, and without `keep-unknown-fields` they drop fields that they carried on."
            "Keep the setting until no producer, consumer or queue relies on it, and then add a waiver.";
        NotCompared "not-compared" Major
            "A payload or headers in a format that is not read, such as RAML, have changed. Nothing shows that to be safe."
            "Check the edit with a tool for that format, and then add a waiver.";
        RustNameMoved "rust-name-moved" Major
            "The messages are still read, but a Rust name now stands for another field, value, variant or type. \
             Code that uses it may still compile, and do the wrong thing."
            "Pin the old name with `x-rust-name` on the schema that had it, or put the new key or value after its look-alike.";
        MessagesAlike "messages-alike" Major
            "With no header to name it, a message is read as the contract of its topic that it fits best. An edit \
             that is safe by itself can make it fit another as well, or better."
            "Give the new message a constant, such as `type`. If a header or an envelope names each message, state that \
             as `wire` in contracts.toml.";
        WireTypeChanged "wire-type-changed" Major
            "Consumers route by the type on the wire, and park a message whose type they do not know."
            NEW_MAJOR;
        NumberNotReserved "number-not-reserved" Major
            "Old Protobuf messages still hold the number. Whatever takes it next would be read from them."
            "Keep the field or the value, or add its number to `reserved`.";
        ReservationRemoved "reservation-removed" Major
            "Old Protobuf messages may still hold what was reserved. Whatever takes it next would be read from them."
            "Keep the reservation, and take a number or a name that was never used.";
        OneofChanged "oneof-changed" Major
            "A Protobuf reader keeps only one field of a `oneof`, and drops the others in silence."
            NEW_FIELD;
        ContractRemoved "contract-removed" Major
            "Its consumers had no warning, and its messages may still be in queues."
            "Restore it and mark it `deprecated`. Delete it in a later change, once nobody reads it.";
        ContractRetired "contract-retired" Major
            "A deprecated contract was deleted. Its type leaves a published crate, but `check` lets it pass."
            "Make sure that no queue, outbox or dead-letter queue still holds it.";

        FieldAdded "field-added" Minor
            "Old readers ignore the field. New readers do without it, or fill in its default."
            RAISE_MINOR;
        ValueAdded "value-added" Minor
            "Old readers of an open enum read the value as `Other`, and keep it."
            RAISE_MINOR;
        VariantAdded "variant-added" Minor
            "Old readers of an open, tagged union read the variant as `Other`, and keep it whole."
            RAISE_MINOR;
        LayoutChanged "layout-changed" Minor
            "The Avro bytes or names differ, as when fields are reordered. A reader that has the writer's schema reads on."
            RAISE_MINOR;
        DefaultAdded "default-added" Minor
            "It changes no message, and new readers gain a value for an absent field."
            RAISE_MINOR;
        DeprecationChanged "deprecation-changed" Minor
            "It changes no message. Rust code that uses a deprecated item gets a warning."
            RAISE_MINOR;
        ConditionExtended "condition-extended" Minor
            "The condition differs only for fields that one side never writes."
            RAISE_MINOR;
        TopicAdded "topic-added" Minor
            "The event stays where it was, and travels on another channel too."
            RAISE_MINOR;
        WireSafeChange "wire-safe-change" Minor
            "Protobuf's bytes hold numbers and no names, and both sides read them. The Rust that prost makes may change."
            RAISE_MINOR;
        ValueAtRisk "value-at-risk" Minor
            "Both sides read the Protobuf bytes, but one may cut a number short, change its sign, or take it for another \
             field or value."
            "Make sure that no message has a value that is misread, or use a new field.";
        ContractAdded "contract-added" Minor
            "Old consumers read a new event, or a new major version, as `Other`, to be parked."
            "Publish a new major version beside the old one until nobody reads that.";
        VersionNotRaised "version-not-raised" Minor
            "Two different contracts would have one version, and nobody could tell which a producer writes."
            "Raise the minor version.";

        AnnotationChanged "annotation-changed" None
            "A keyword, an extension or a binding that makes no difference here has changed. Another tool may go by it."
            "It needs no new version. Make sure that the tools which read it can follow.";
        DocsChanged "docs-changed" None
            "Descriptions and `x-sensitive` change the generated docs and `Debug`, and no message."
            NOTHING;
    }
}
