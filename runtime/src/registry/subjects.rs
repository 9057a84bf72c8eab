//! The subjects that a contract is registered under.

use event_contracts_base::address::has_parameters;

use super::error::{Error, ErrorKind};
use crate::ContractInfo;
use crate::named::named_enum;

named_enum! {
    /// How a contract's subject is named.
    SubjectStrategy {
        /// `<topic>-value`, which all the contracts of a topic share.
        Topic = "topic",
        /// The record name.
        Record = "record",
        /// `<topic>-<record name>`.
        TopicRecord = "topic-record",
    }
}

impl std::str::FromStr for SubjectStrategy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let expected = "expected the subject strategy `topic`, `record` or `topic-record`";
        Self::named(text).ok_or_else(|| Error::new(ErrorKind::Config, expected))
    }
}

impl SubjectStrategy {
    /// The strategy of a contract's Kafka binding, or else Confluent's default.
    #[doc(hidden)]
    pub fn of(info: &ContractInfo) -> Result<Self, Error> {
        info.subject_strategy.map_or(Some(Self::Topic), Self::named).ok_or_else(|| {
            let cause = "is none that is known: state the subject strategy, or the subject";
            Error::new(ErrorKind::Config, format!("the `schemaLookupStrategy` of {} {cause}", info.id))
        })
    }

    /// One subject for each topic, and at least one.
    #[doc(hidden)]
    pub fn subjects(self, info: &ContractInfo, record_name: &str) -> Vec<String> {
        let ending = match self {
            Self::Record => return vec![record_name.to_owned()],
            Self::Topic => "value",
            Self::TopicRecord => record_name,
        };
        // That is where `encode` sends a contract without a topic.
        let own = info.topics().next().is_none().then(|| info.wire_type.unwrap_or(info.name).to_ascii_lowercase());
        let topics = info.topics().filter(|topic| !has_parameters(topic)).map(str::to_owned).chain(own);
        let subjects: Vec<_> = topics.map(|topic| format!("{topic}-{ending}")).collect();
        // An address with parameters stands for many topics, so it names no subject.
        if subjects.is_empty() { vec![record_name.to_owned()] } else { subjects }
    }
}

/// The title, as Confluent has it, or else the id. A later major's ends in the major, so that it has its own subject.
#[allow(missing_docs, reason = "public only for the command")]
pub fn json_record_name(info: &ContractInfo, title: Option<&str>) -> String {
    let major = info.version.major;
    let ends_in_major = |title: &str| title.to_ascii_lowercase().ends_with(&format!("v{major}"));
    match title.filter(|title| !title.trim().is_empty()) {
        None => info.id.to_owned(),
        Some(title) if major < 2 || ends_in_major(title) => title.to_owned(),
        Some(title) => format!("{title}.v{major}"),
    }
}
