//! What code outside sees of the generated types, for the command to compare two versions by.

use super::{Context, Scope};
use crate::collections::List;
use crate::model::{Body, DefId, Field, Model, Type};
use crate::rust::names::Names;

pub struct Signatures<'a>(Context<'a>);

impl<'a> Signatures<'a> {
    pub fn new(model: &'a Model, names: &'a Names) -> Self {
        Self(Context::new(model, names))
    }

    fn scope(&self, holder: DefId) -> Scope<'_> {
        self.0.scope(&self.0.names.types[&holder].module)
    }

    /// The Rust type of a value that `holder` has directly, or else in a list or a map.
    pub fn rust_type(&self, holder: DefId, ty: &Type, is_direct: bool) -> String {
        let scope = self.scope(holder);
        let tokens = if is_direct { scope.held_type(holder, ty) } else { scope.rust_type(ty) };
        tokens.to_string().replace(' ', "")
    }

    pub fn field_type(&self, holder: DefId, field: &Field) -> String {
        self.scope(holder).field_type(holder, field).to_string().replace(' ', "")
    }

    /// The traits and the setters that a type has beside those that every type of its kind has.
    pub fn further_items(&self, id: DefId) -> Vec<String> {
        let (scope, mut items) = (self.scope(id), Vec::new());
        let name = |path: &str| path.rsplit("::").next().unwrap_or(path).to_owned();
        items.push_all(scope.derives_of(id).iter().map(|path| format!("<impl {}>", name(path))));
        match &self.0.model[id].body {
            Body::Struct(object) => {
                items.push_all(scope.settable(id, object).into_iter().map(|(.., method)| method + "()"))
            }
            Body::Union(union) => {
                let held = scope
                    .convertible(union)
                    .into_iter()
                    .map(|(at, _)| self.rust_type(id, &union.variants[at].ty, false));
                items.push_all(held.map(|ty| format!("<impl From<{ty}>>")));
            }
            _ => {}
        }
        items
    }

    /// Whether a field is in its struct's `Init`.
    pub fn is_asked_for(&self, holder: DefId, field: &Field) -> bool {
        self.scope(holder).initial_value(holder, field, 0).is_none()
    }

    /// The method that gives a field's default, if it has one.
    pub fn default_accessor(&self, holder: DefId, field: &Field, member: &str) -> Option<String> {
        self.scope(holder).offered_default(holder, field, member).map(|(name, _)| name)
    }
}
