//! The generated code as a file for each module.
//!
//! An edit to one contract then moves no line of another, so rustc can reuse its work on those.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::Code;
use super::format::format;
use super::module::Module;

/// The file of a module that has others in it.
pub const MODULE_FILE: &str = "mod.rs";

/// Well below any file system's limit.
const LONGEST_NAME: usize = 100;

#[derive(Default)]
pub struct SourceFiles {
    /// The text of each file by its path, with `/` between folders.
    pub texts: BTreeMap<String, String>,
    /// The modules at the top that need the runtime's `full-validation`.
    pub validating: Vec<String>,
}

impl Code<'_> {
    /// The text of each file by its path. The top is in [`MODULE_FILE`].
    pub fn to_files(&self) -> BTreeMap<String, String> {
        self.to_files_under(MODULE_FILE, TokenStream::new(), &|_| TokenStream::new()).texts
    }

    /// The same with the top in `file`, after `preamble`. `attributes` gives those of each module there.
    pub fn to_files_under(
        &self,
        file: &str,
        preamble: TokenStream,
        attributes: &dyn Fn(&str) -> TokenStream,
    ) -> SourceFiles {
        let mut files = SourceFiles::default();
        self.add_module(&self.top, file, preamble, attributes, &mut files);
        files
    }

    fn add_module(
        &self,
        module: &Module<'_>,
        file: &str,
        mut items: TokenStream,
        attributes: &dyn Fn(&str) -> TokenStream,
        files: &mut SourceFiles,
    ) {
        let (folder, own_name) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
        for (at, (&name, child)) in module.children.iter().enumerate() {
            let stem = match name.get(..LONGEST_NAME) {
                Some(start) => format!("{start}-{at}"),
                None if is_reserved(name) => format!("{name}-module"),
                None => name.to_owned(),
            };
            let file = if child.children.is_empty() { format!("{stem}.rs") } else { format!("{stem}/{MODULE_FILE}") };
            let (own, path) = (attributes(name), (stem != name).then(|| quote!(#[path = #file])));
            let head = child.head(&quote!(#path #own));
            items.extend(quote!(#head;));
            self.add_module(child, &format!("{folder}{file}"), TokenStream::new(), &|_| TokenStream::new(), files);
        }
        let contents = self.context.contents(module);
        items.extend(contents.items);
        if !contents.automata.is_empty() {
            let name = format!("{}.patterns.rs", own_name.trim_end_matches(".rs"));
            items.extend(quote!(include!(#name);));
            files.texts.insert(format!("{folder}{name}"), format(contents.automata));
        }
        files.validating.extend(module.path.first().filter(|_| contents.has_residuals).cloned());
        files.texts.insert(file.to_owned(), format(items));
    }
}

/// Whether Cargo or Windows gives a file of this name a meaning of its own.
fn is_reserved(stem: &str) -> bool {
    let is_port =
        stem.len() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem.ends_with(char::is_numeric);
    is_port || ["lib", "main", "mod", "con", "prn", "aux", "nul"].contains(&stem)
}
