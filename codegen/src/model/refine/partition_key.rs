//! Whether a contract's partition key names a field.

use event_contracts_base::pointer;

use crate::collections::Collect;
use crate::diagnostic::{Diagnostic, Report};
use crate::model::{Body, Codec, Contract, DefId, Model, Struct};

/// The structs that a value of `id` can be.
fn structs(model: &Model, id: DefId) -> Vec<&Struct> {
    match &model[id].body {
        Body::Struct(object) => vec![object],
        Body::Tuple(_) => Vec::new(),
        body => body.types().into_iter().filter_map(|ty| model.as_struct(ty)).collect_vec(),
    }
}

pub fn check(model: &Model, contract: &Contract, report: &mut Report) {
    let Some(stated) = contract.routing.partition_key.as_ref().filter(|_| contract.encoding.codec != Codec::Protobuf)
    else {
        return;
    };
    let mut holders = structs(model, contract.payload.root);
    for key in pointer::keys(&stated.value) {
        if !holders.is_empty() && holders.iter().all(|object| object.field(&key).is_none() && object.extra.is_none()) {
            let error = Diagnostic::error(format!("the partition key names `{key}`, which is not a field"));
            let fields = holders.iter().flat_map(|object| &object.fields);
            return report.push(error.at(stated.span).suggest(&key, fields.map(|field| field.name.as_str())));
        }
        let inner = holders.iter().filter_map(|object| object.field(&key)?.ty.named());
        holders = inner.flat_map(|id| structs(model, id)).collect_vec();
    }
}
