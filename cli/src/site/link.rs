//! The address of each page.

use heck::ToKebabCase;
use serde::Serialize;

use crate::output_folder::digest;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Link {
    pub label: String,
    /// From the root of the site.
    pub href: String,
}

impl Link {
    pub fn domain(name: &str) -> Self {
        let label = if name.is_empty() { "Events" } else { name };
        Self { label: label.to_owned(), href: format!("domains/{}.html", slug(name)) }
    }

    pub fn topic(address: &str) -> Self {
        Self { label: address.to_owned(), href: format!("topics/{}.html", slug(address)) }
    }

    /// `Order Service` and `order-service` have one page.
    pub fn service(name: &str) -> Self {
        let words = Some(name.to_kebab_case()).filter(|words| !words.is_empty());
        Self { label: name.to_owned(), href: format!("services/{}.html", slug(words.as_deref().unwrap_or(name))) }
    }
}

/// A name for a file and its URL. Different texts get different names.
pub fn slug(text: &str) -> String {
    const LONGEST: usize = 120;
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let is_plain = text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b".-".contains(&byte));
    if is_plain && text.len() <= LONGEST && text.starts_with(char::is_alphanumeric) {
        return text.to_owned();
    }
    let readable = Vec::from_iter(words).join("-").to_ascii_lowercase();
    format!("{}_{}", &readable[..readable.len().min(LONGEST)], &digest(text)[..12])
}

/// A JSON Pointer as an element's id that needs no escaping in a URL.
pub fn anchor(pointer: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/*-_.~$@".contains(&byte);
    pointer.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("!{byte:02x}") }).collect()
}
