//! One test binary, since each would have to be linked.

mod support;
