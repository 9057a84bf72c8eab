//! Two versions of an event side by side, with no build script.
//!
//! The macro finds `contracts/` at the root of the workspace.

use event_contracts::{Contract, contracts};
use transfer_requested_v2::shared::AccountInit;

contracts!("transfers.transfer.requested.v1");
contracts!("transfers.transfer.requested.v2");

impl From<TransferRequestedV1> for TransferRequestedV2 {
    fn from(old: TransferRequestedV1) -> Self {
        TransferRequestedV2Init {
            transfer_id: old.transfer_id,
            source: AccountInit { account_id: old.source_account_id }.build(),
            target: AccountInit { account_id: old.target_account_id }.build(),
            amount: old.amount,
        }
        .build()
    }
}

const OLD: &str = r#"{
    "transferId": "0194f3b0-1a2b-7c3d-8e4f-5a6b7c8d9e01",
    "sourceAccountId": "6f1c2d3e-4a5b-4c6d-8e7f-901a2b3c4d5e",
    "targetAccountId": "7a2d3e4f-5b6c-4d7e-9f80-a12b3c4d5e6f",
    "amount": {"amountMinor": 12500, "currency": "KWD"}
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let old = TransferRequestedV1::from_json(OLD.as_bytes())?;
    println!("read {} for {}", TransferRequestedV1::ID, old.amount);

    let mut new = TransferRequestedV2::from(old);
    new.target.iban = Some("XK051212012345678906".into());
    println!("as {}: {} speed, keyed by {:?}", TransferRequestedV2::ID, new.speed_or_default(), new.partition_key());
    println!("safe to log: {:?}", new.target);
    println!("on the wire: {}", String::from_utf8(new.to_json()?)?);
    Ok(())
}
