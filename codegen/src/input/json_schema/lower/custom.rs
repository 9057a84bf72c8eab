//! The user's own types, from the settings or from typify's `x-rust-type`.

use super::Lowering;
use super::conjunction::Conjunction;
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::input::references::Schema;
use crate::input::source::Node;
use crate::model::schema::keywords::DEFINITIONS;
use crate::model::{Custom, Kind, Type};

impl Lowering<'_> {
    /// For one branch of a union. The user's type for the union itself is left to the union.
    pub(super) fn customised_branch(&mut self, ty: Type, all: &Conjunction) -> Type {
        let branch = all
            .branches
            .last()
            .into_iter()
            .flat_map(|branch| [Some(branch.clone()), self.resolver.dereference(branch)]);
        let schemas = branch.flatten().collect_vec();
        self.customised(ty, &schemas)
    }

    /// `ty`, or the user's type for one of `schemas` in its place.
    pub(super) fn customised(&mut self, ty: Type, schemas: &[Node]) -> Type {
        if matches!(ty.kind, Kind::Custom(_)) {
            return ty;
        }
        let by_definition = schemas
            .iter()
            .find_map(|node| self.configured(node).map(|path| (path, Vec::new())).or_else(|| self.extension(node)));
        let by_format = || Some((self.settings.formats.get(ty.format.as_ref()?)?.clone(), Vec::new()));
        let Some((path, parameters)) = by_definition.or_else(by_format) else { return ty };
        // The runtime reads this one itself, so `contracts validate` can too.
        if path == "u64" && matches!(ty.kind, Kind::I64 | Kind::U64) {
            return Type { kind: Kind::U64, ..ty };
        }
        let (nullable, sensitive) = (ty.nullable, ty.sensitive);
        let custom = Custom { path, parameters, wire: Type { nullable: false, ..ty }, is_built_in: false };
        Type { nullable, sensitive, ..Type::of(Kind::Custom(Box::new(custom))) }
    }

    /// A key of `types` is a definition's name, a file's path, or a path with a `#` pointer.
    fn configured(&self, node: &Node) -> Option<String> {
        let path = &self.resolver.sources.file(node.span.file).path;
        let is_definition =
            || node.parent().and_then(|holder| holder.key()).is_some_and(|key| DEFINITIONS.contains(&&*key));
        let names = |key: &str| {
            let (file, pointer) = key.split_once('#').unwrap_or((key, ""));
            (path.ends_with(file) && node.pointer() == pointer)
                || (node.key().as_deref() == Some(key) && is_definition())
        };
        self.settings.types.iter().find(|(key, _)| names(key)).map(|(_, path)| path.clone())
    }

    fn extension(&mut self, node: &Node) -> Option<(String, Vec<Type>)> {
        let extension = node.get("x-rust-type")?;
        // The text comes from a contract, so it may be a path and nothing else.
        let is_path = |text: &&str| {
            text.split("::")
                .all(|name| syn::parse_str::<syn::Ident>(name).is_ok() && name.trim() == name && name.is_ascii())
        };
        let Some(path) = extension.str_of("path").filter(|path| is_path(&path.strip_prefix("crate::").unwrap_or(path)))
        else {
            let error = Diagnostic::error("`x-rust-type` needs a `path` such as `my_crate::MyType`").at(extension.span);
            self.resolver.report.push(error);
            return None;
        };
        let parameters = self.nested(extension, |lowering| {
            extension
                .items_of("parameters")
                .iter()
                .map(|parameter| lowering.lower(&[Schema::new(parameter.clone())]))
                .collect_vec()
        });
        Some((if path.starts_with("crate::") { path.to_owned() } else { format!("::{path}") }, parameters?))
    }
}
