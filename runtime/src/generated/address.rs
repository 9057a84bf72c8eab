//! Filling the parameters of a channel's address. The functions are `#[inline]` because few crates call them.

use std::collections::HashSet;

use crate::rules::{self, Rules, Subject};
use crate::{BrokenRule, Error};

/// What separates levels, or matches several, on at least one broker.
const STRUCTURAL: [char; 9] = ['/', '.', '*', '#', '+', '>', '{', '}', '?'];

/// Past the limit of every broker but MQTT, and short enough to search quickly.
const LONGEST: usize = 1024;

/// Replaces each `{name}` in `template`, refusing a value that would change the address's structure.
#[inline]
pub fn fill_address(template: &str, parameters: &[(&str, &str)], rules: &[Rules]) -> Result<String, Error> {
    parameters.iter().zip(rules).try_fold(template.to_owned(), |address, (&(name, value), rules)| {
        check(template, name, value, rules)?;
        Ok(address.replace(&format!("{{{name}}}"), value))
    })
}

/// The values that [`fill_address`] makes `address` from. Where several would do, the earlier ones are the shorter.
pub fn split_address<'a, const N: usize>(
    template: &str,
    names: [&str; N],
    rules: &[Rules],
    address: &'a str,
) -> Result<[&'a str; N], Error> {
    let mut search = Search { template, names: &names, rules, values: &mut [""; N], dead_ends: HashSet::new() };
    let is_found = address.len() <= LONGEST && search.matches(template, address);
    let values = <[&str; N]>::try_from(&*search.values).ok().filter(|_| is_found);
    values.ok_or_else(|| Error::new(BrokenRule::Address, format!("an address of the form {template}")))
}

struct Search<'s, 'a> {
    template: &'s str,
    names: &'s [&'s str],
    rules: &'s [Rules],
    values: &'s mut [&'a str],
    /// The lengths of a rest of the template and a rest of the address that do not match.
    dead_ends: HashSet<(usize, usize)>,
}

impl<'a> Search<'_, 'a> {
    #[inline]
    fn matches(&mut self, template: &str, address: &'a str) -> bool {
        let parameter = template.split_once('{').and_then(|(fixed, rest)| Some((fixed, rest.split_once('}')?)));
        let Some((fixed, (name, template))) = parameter else { return template == address };
        let at = self.names.iter().position(|known| *known == name);
        let Some((at, address)) = at.zip(address.strip_prefix(fixed)) else { return false };
        // A parameter that stands twice has one value.
        if !self.values[at].is_empty() {
            return address.strip_prefix(self.values[at]).is_some_and(|rest| self.matches(template, rest));
        }
        let has_repeats = self.template.matches('{').count() > self.names.len();
        if !has_repeats && !self.dead_ends.insert((template.len(), address.len())) {
            return false;
        }
        let next_fixed = template.split('{').next().unwrap_or_default();
        for (value, rest) in (1..=address.len()).filter_map(|end| address.split_at_checked(end)) {
            self.values[at] = value;
            let may_end_here = rest.starts_with(next_fixed) && (rest.is_empty() || !template.is_empty());
            if may_end_here && check(self.template, name, value, self.rules[at]).is_ok() && self.matches(template, rest)
            {
                return true;
            }
        }
        self.values[at] = "";
        false
    }
}

#[inline]
fn check(template: &str, name: &str, value: &str, rules: Rules) -> Result<(), Error> {
    // A dot is harmless between slashes, as in the MQTT topic `devices/1.2.3/state`.
    let has_slashes = template.contains('/') && !template.contains("}.") && !template.contains(".{");
    // It is in a parameter that is the whole address too, such as the name of a reply queue.
    let dots_are_text = has_slashes || template == format!("{{{name}}}");
    let is_structural = |c: char| {
        (STRUCTURAL.contains(&c) && !(c == '.' && dots_are_text))
            || (c == ':' && (template.contains("}:") || template.contains(":{")))
            || c.is_whitespace()
            || c.is_control()
    };
    if value.bytes().all(|byte| byte == b'.') || value.contains(is_structural) {
        return Err(Error::new(
            BrokenRule::Address,
            "a value that is not empty and has no separator, wildcard or space",
        )
        .under(name));
    }
    rules::check(rules, Subject::Str(value)).map_err(|error| error.under(name))
}
