//! Collecting, sorting and grouping that are quick to compile, since every user compiles this crate.
//!
//! The standard library makes a dozen functions for each kind of iterator that is collected, twenty for each sort, and
//! a hundred for each kind of `BTreeMap`. These make one or two.

#![expect(clippy::while_let_on_iterator, reason = "`for` would make an `into_iter` for each iterator")]

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::Hash;

pub trait Collect: Iterator + Sized {
    fn collect_vec(mut self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(item);
        }
        items
    }

    fn collect_set(self) -> HashSet<Self::Item>
    where
        Self::Item: Eq + Hash,
    {
        HashSet::from_iter(self.collect_vec())
    }

    /// `None` if any item is.
    fn collect_all<T>(mut self) -> Option<Vec<T>>
    where
        Self: Iterator<Item = Option<T>>,
    {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(item?);
        }
        Some(items)
    }
}

impl<I: Iterator> Collect for I {}

pub trait List<T> {
    fn push_all(&mut self, items: impl Iterator<Item = T>);

    /// A stable sort.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> List<T> for Vec<T> {
    fn push_all(&mut self, mut items: impl Iterator<Item = T>) {
        while let Some(item) = items.next() {
            self.push(item);
        }
    }

    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (at, other) in sorting_swaps(self.len(), &|a, b| compare(&self[a], &self[b])).into_iter().enumerate() {
            self.swap(at, other);
        }
    }
}

/// For each position in turn, the one to swap it with.
fn sorting_swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..length);
    order.sort_by(|a, b| compare(*a, *b));
    for at in 0..length {
        // An earlier swap has moved the item that belongs here.
        while order[at] < at {
            order[at] = order[order[at]];
        }
    }
    order
}

/// The values of each key, in the order of the keys.
pub fn grouped<K: Ord, V>(mut pairs: Vec<(K, V)>) -> Vec<(K, Vec<V>)> {
    pairs.order_by(|a, b| a.0.cmp(&b.0));
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_is_ordered_as_the_standard_sort_does_it() {
        for digits in 0..6_usize.pow(6) {
            let mut own = (0..6).map(|at| (digits / 6_usize.pow(at) % 6, at)).collect_vec();
            let mut standard = own.clone();
            own.order_by_key(|(key, _)| *key);
            standard.sort_by_key(|(key, _)| *key);
            assert_eq!(own, standard);
        }
    }
}
