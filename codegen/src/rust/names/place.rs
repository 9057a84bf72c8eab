//! The module and the name that a type would like, from the hints of its origin.

use std::collections::HashMap;

use super::ident::{Case, style};
use super::prefixes::Prefixes;
use super::{ModulePath, Name, labels};
use crate::collections::Collect;
use crate::files::FileId;
use crate::model::{Body, BranchId, DefId, Home, Model, Word};

pub struct Places<'m> {
    /// The module of each contract, by its id.
    modules: HashMap<&'m str, ModulePath>,
    shared: ModulePath,
    /// A branch of a union is called what its variant is. A union in another file may call it otherwise.
    labels: HashMap<(BranchId, FileId), String>,
    /// The same for the type of a variant. Unions side by side give one branch several variants.
    variants: HashMap<DefId, (BranchId, String)>,
    prefixes: &'m Prefixes,
}

impl<'m> Places<'m> {
    pub fn new(
        model: &Model,
        definitions: &[DefId],
        modules: HashMap<&'m str, ModulePath>,
        shared: ModulePath,
        prefixes: &'m Prefixes,
    ) -> Self {
        let (mut labels, mut variants) = (HashMap::new(), HashMap::new());
        for &id in definitions {
            let Body::Union(union) = &model[id].body else { continue };
            let file = model[id].origin.file();
            for (variant, label) in union.variants.iter().zip(labels::of_variants(model, union, prefixes)) {
                if let Some(branch) = &variant.branch {
                    if let Some(id) = variant.ty.named().filter(|&id| branch.is_sole && model[id].origin.file() == file)
                    {
                        variants.entry(id).or_insert((branch.id, label.clone()));
                    }
                    labels.entry((branch.id, file)).or_insert(label);
                }
            }
        }
        Self { modules, shared, labels, variants, prefixes }
    }

    /// For a type whose `name` is taken: with its variant, with its last key in front, and with that key's spelling.
    pub fn longer_names(&self, model: &Model, id: DefId, name: &str) -> Vec<String> {
        let variant = self.variants.get(&id).map(|(_, label)| Case::Type.of_all([name, label]));
        let Some(Word::Text(last)) = model[id].origin.words.last() else { return Vec::from_iter(variant) };
        let holder = name.strip_suffix(&Case::Variant.of(last)).filter(|holder| !holder.is_empty());
        let turned = holder.map(|holder| Case::Type.of_all([last, "of", holder]));
        variant.into_iter().chain(turned).chain([Case::Type.of_all([name, style(last)])]).collect_vec()
    }

    /// The name, and whether it is a definition's own key.
    pub fn of(&self, model: &Model, id: DefId) -> (Name, bool) {
        let (origin, own) = (&model[id].origin, self.variants.get(&id));
        let words = origin.words.iter().filter_map(|word| match word {
            Word::Text(text) => Some(self.prefixes.strip(text)),
            Word::Branch(branch) => own
                .filter(|(own, _)| own == branch)
                .map(|(_, label)| label)
                .or([origin.file(), origin.span.file].iter().find_map(|&file| self.labels.get(&(*branch, file))))
                .map(String::as_str),
        });
        let (mut words, mut is_definition) = (words.collect_vec(), origin.is_definition);
        let module = match &origin.home {
            Home::Contract(id) => self.modules.get(&**id).unwrap_or(&self.shared).clone(),
            Home::File(segments) => {
                let mut segments = segments.iter().map(String::as_str).collect_vec();
                segments.drain(..self.prefixes.covered(&segments));
                // The root of a file is named after it, and its nested types live in a module of that name.
                if words.is_empty() {
                    words.extend(segments.pop());
                    is_definition = true;
                }
                self.shared.iter().cloned().chain(segments.iter().map(|segment| Case::Module.of(segment))).collect_vec()
            }
        };
        if let Some(stated) = &origin.rust_name {
            words = vec![stated];
        }
        words.extend((!origin.role.is_empty()).then_some(origin.role));
        let name = if words.is_empty() { "Value".to_owned() } else { Case::Type.of_all(words) };
        (Name { module, name }, is_definition && origin.role.is_empty())
    }
}
