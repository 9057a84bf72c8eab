//! The commands that do not support every format, and what they say instead.

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::{Codec, Contract, Model};

use crate::findings::code;
use crate::output::{self, Failure};

/// A command that does not support some contracts.
#[derive(Clone, Copy)]
pub struct Unsupported {
    /// What does not apply, as the start of a sentence.
    task: &'static str,
    help: &'static str,
    concerns: fn(&Contract) -> bool,
}

const fn for_protobuf(task: &'static str, help: &'static str) -> Unsupported {
    Unsupported { task, help, concerns: |contract| matches!(contract.encoding.codec, Codec::Protobuf) }
}

pub const EXAMPLE: Unsupported =
    for_protobuf("`contracts example` does not apply to Protobuf", "build a message from prost's type");
pub const VALIDATE: Unsupported = for_protobuf(
    "`contracts validate` does not apply to Protobuf",
    "`buf convert` and `protoc --decode` read such messages",
);
pub const LINT: Unsupported =
    for_protobuf("`contracts lint` does not apply to Protobuf", "`buf lint` checks `.proto` files");
pub const PACT: Unsupported = Unsupported {
    task: "`contracts pact` does not apply to Protobuf or Avro",
    help: "Pact needs its own plugin for each of them",
    concerns: |contract| contract.encoding.codec != Codec::Json,
};
pub const EXPORT: Unsupported = Unsupported {
    task: "`contracts export` does not apply to Protobuf that imports other files",
    help: "AsyncAPI has no place for a schema's imports",
    concerns: |contract| contract.encoding.protobuf.as_ref().is_some_and(|payload| payload.files.len() > 1),
};

impl Unsupported {
    /// Fails for a contract that the user has named.
    pub fn refuse(self, contract: &Contract) -> Result<(), Failure> {
        if !(self.concerns)(contract) {
            return Ok(());
        }
        Err(Diagnostic::error(format!("{}, such as {}", self.task, code(&contract.routing.id))).help(self.help).into())
    }

    /// Takes the contracts out of a model, with a warning. It fails if no other is left.
    pub fn leave_out(self, model: &mut Model) -> Result<(), Failure> {
        if model.contracts.iter().all(self.concerns) {
            return model.contracts.first().map_or(Ok(()), |first| self.refuse(first));
        }
        self.skip(model);
        Ok(())
    }

    /// Takes the contracts out of a model, with a warning, even if no other is left.
    pub fn skip(self, model: &mut Model) {
        let ids = Vec::from_iter(model.contracts.extract_if(.., |own| (self.concerns)(own)).map(|own| own.routing.id));
        let Some(first) = ids.first() else { return };
        for channel in &mut model.channels {
            channel.messages.retain(|message| ids.binary_search(&message.id).is_err());
        }
        let others = if ids.len() > 1 { format!(" and {} more", ids.len() - 1) } else { String::new() };
        let warning = Diagnostic::warning(format!("{}, and leaves out {}{others}", self.task, code(first)));
        output::report(&warning.help(self.help).into());
    }
}
