//! Which messages of a `.proto` file are events, and what they are called.

use std::collections::HashSet;

use crate::input::naming::Naming;
use crate::model::protobuf::reflect::{FileDescriptor, MessageDescriptor};

/// The messages at the top of a file that no other message and no service there uses.
pub fn unused(file: &FileDescriptor) -> Vec<MessageDescriptor> {
    let methods = file.services().flat_map(|service| Vec::from_iter(service.methods()));
    let mut used = Vec::from_iter(methods.flat_map(|method| [method.input(), method.output()]));
    used.extend(file.extensions().filter_map(|extension| extension.kind().as_message().cloned()));
    for top in file.messages() {
        let mut pending = vec![top.clone()];
        while let Some(message) = pending.pop() {
            let held = message.fields().filter_map(|field| field.kind().as_message().cloned());
            used.extend(held.filter(|held| *held != top));
            pending.extend(message.child_messages());
        }
    }
    let used: HashSet<_> = used.iter().map(MessageDescriptor::full_name).collect();
    file.messages().filter(|message| !used.contains(message.full_name())).collect()
}

/// The message that has the last word of a name, apart from any version.
pub fn namesake(file: &FileDescriptor, naming: &Naming) -> Option<MessageDescriptor> {
    let named = file.messages().filter(|own| Naming::of_name(own.name()).segments.last() == naming.segments.last());
    let major = |naming: &Naming| naming.versions.first().map(|version| version.major);
    named
        .min_by_key(|own| major(&Naming::of_name(own.name())).map_or(1, |own| 2 * u8::from(Some(own) != major(naming))))
}

/// The message that a path such as `orders.order-placed.v2.proto` stands for.
///
/// `orders.v1.proto` in the package `orders` stands for none, so that a second event there does not rename the first.
pub fn named_by_path(file: &FileDescriptor, path: &Naming, unused: &[MessageDescriptor]) -> Option<MessageDescriptor> {
    let names_package = Naming::of_name(file.package_name()).segments.last() == path.segments.last();
    namesake(file, path).or_else(|| unused.first().filter(|_| unused.len() == 1 && !names_package).cloned())
}

/// Any other message is named from its package, or else from its file's folders.
pub fn naming(message: &MessageDescriptor, path: &Naming) -> Naming {
    let (own, package) = (Naming::of_name(message.name()), Naming::of_name(message.package_name()));
    let folders = path.segments.split_last().map_or(&[][..], |(_, folders)| folders);
    let domain = if package.segments.is_empty() { folders } else { &package.segments };
    let version = [own.versions.first(), path.versions.last(), package.versions.last()].into_iter().flatten().next();
    Naming { segments: [domain, &own.segments].concat(), versions: version.copied().into_iter().collect() }
}
