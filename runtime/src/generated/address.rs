//! Filling the parameters of a channel's address.

use crate::Error;
use crate::rules::{self, Rules, Subject};

/// What separates levels, or matches several, on at least one broker.
const STRUCTURAL: [char; 9] = ['/', '.', '*', '#', '+', '>', '{', '}', '?'];

/// Replaces each `{name}` in `template`, refusing a value that would change the address's structure.
pub fn fill_address(template: &str, parameters: &[(&str, &str)], rules: &[Rules]) -> Result<String, Error> {
    // A dot is harmless between slashes, as in the MQTT topic `devices/1.2.3/state`.
    let has_slashes = template.contains('/') && !template.contains("}.") && !template.contains(".{");
    // It is in a parameter that is the whole address too, such as the name of a reply queue.
    let dots_are_text = has_slashes || matches!(parameters, [(name, _)] if template == format!("{{{name}}}"));
    let is_structural = |c: char| {
        (STRUCTURAL.contains(&c) && !(c == '.' && dots_are_text))
            || (c == ':' && (template.contains("}:") || template.contains(":{")))
            || c.is_whitespace()
            || c.is_control()
    };
    parameters.iter().zip(rules).try_fold(template.to_owned(), |address, (&(name, value), rules)| {
        if value.bytes().all(|byte| byte == b'.') || value.contains(is_structural) {
            return Err(
                Error::new("address", "a value that is not empty and has no separator, wildcard or space").under(name)
            );
        }
        rules::check(rules, Subject::Str(value)).map_err(|error| error.under(name))?;
        Ok(address.replace(&format!("{{{name}}}"), value))
    })
}
