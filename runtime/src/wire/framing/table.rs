//! The ids of one registry.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::schema::{Schema, SchemaType};
use crate::wire::values::SchemaId;
use crate::{Contract, ContractInfo};

/// The ids of one registry: the schema that each stands for, and those that contracts are written with.
///
/// Clones share one table, so a [`Wire`](crate::wire::Wire) sees the ids that are added later.
#[derive(Debug, Clone, Default)]
pub struct SchemaIds(Arc<RwLock<Table>>);

#[derive(Debug, Default)]
struct Table {
    /// In order of ids.
    schemas: Vec<(SchemaId, Arc<Schema>)>,
    /// At most one id of each kind for a contract.
    written: Vec<(&'static str, SchemaId)>,
}

impl Table {
    fn find(&self, id: SchemaId) -> Result<usize, usize> {
        self.schemas.binary_search_by_key(&id, |(own, _)| *own)
    }

    fn get(&self, id: SchemaId) -> Option<&Arc<Schema>> {
        Some(&self.schemas[self.find(id).ok()?].1)
    }

    #[inline]
    fn insert(&mut self, id: SchemaId, schema: Arc<Schema>) {
        match self.find(id) {
            Ok(at) => self.schemas[at].1 = schema,
            Err(at) => self.schemas.insert(at, (id, schema)),
        }
    }
}

impl SchemaIds {
    /// No ids.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes `C` with this id, and reads the id as `C`. A contract can have one id of each kind.
    pub fn set<C: Contract>(&self, id: impl Into<SchemaId>) -> &Self {
        self.set_for(C::INFO, id.into());
        self
    }

    #[doc(hidden)]
    #[inline]
    pub fn set_for(&self, info: &ContractInfo, id: SchemaId) {
        let mut table = self.write();
        let known = table.get(id);
        if known.is_none_or(|known| known.contract_name().is_none()) {
            let schema = known.map_or_else(
                || Schema::new(SchemaType::of(info.codec), info.avro.map_or("", |(_, schema)| schema)),
                |known| Schema::new(known.schema_type(), known.text()).with_references(known.references().into()),
            );
            table.insert(id, Arc::new(schema.with_contract(info)));
        }
        let kind = std::mem::discriminant(&id);
        table.written.retain(|(contract, own)| *contract != info.id || std::mem::discriminant(own) != kind);
        // In order of contracts, and with a GUID or a global id before the number, since headers prefer those.
        let at = table.written.partition_point(|own| own.0 < info.id || (own.0 == info.id && own.1 > id));
        table.written.insert(at, (info.id, id));
    }

    /// States the schema that an id stands for, for reading.
    pub fn insert(&self, id: impl Into<SchemaId>, schema: impl Into<Arc<Schema>>) {
        self.write().insert(id.into(), schema.into());
    }

    /// The schema that an id stands for.
    pub fn get(&self, id: SchemaId) -> Option<Arc<Schema>> {
        self.read().get(id).cloned()
    }

    /// Offers a contract's ids until one is taken.
    pub(super) fn offer(&self, info: &ContractInfo, mut take: impl FnMut(SchemaId) -> bool) -> bool {
        let written = &self.read().written;
        let from_own = &written[written.partition_point(|own| own.0 < info.id)..];
        from_own[..from_own.partition_point(|own| own.0 == info.id)].iter().any(|own| take(own.1))
    }

    /// Tells this table from others.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn read(&self) -> RwLockReadGuard<'_, Table> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Table> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}
