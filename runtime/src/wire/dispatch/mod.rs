//! Selecting the contract of a message, by its type, version, topic or body.

mod best_fit;
mod by_payload;
mod index;
mod lookalikes;
mod matching;
mod ranking;

pub use by_payload::{ByPayload, EVENT_TYPE_FIELDS};
pub use index::{Contracts, Hints, Index};
pub use lookalikes::ReadPayload;
pub use matching::{is_like_type, split_major};
pub use ranking::{Selection, Unknown};
