//! How the command's cost grows with its input.

use std::fs;
use std::io::Write;

use crate::process::{best_of, contracts, measure, scratch};
use crate::{estate, messages, sized, table};

pub fn run() {
    table(&["Command", "200 contracts", "2,000 contracts", "Time", "Memory"]);
    let folders = [sized(200, 2), sized(2000, 4)].map(|count| {
        let folder = scratch(&format!("estate{count}"));
        estate::write(&folder.join("contracts"), count);
        estate::write(&folder.join("before"), count);
        folder
    });
    for arguments in ["generate", "check --against before", "lint", "package --name packaged --out packaged"] {
        let [small, large] = folders.each_ref().map(|folder| {
            best_of(3, |_| {
                let _ = fs::remove_dir_all(folder.join("packaged"));
                measure(contracts(folder, arguments).stderr(std::process::Stdio::null()))
            })
        });
        let [shown_small, shown_large] =
            [small, large].map(|cost| format!("{:.2} s, {:.0} MB", cost.cpu, cost.megabytes));
        let (name, time, memory) =
            (arguments.split(' ').next().unwrap(), large.cpu / small.cpu, large.megabytes / small.megabytes);
        println!("| `{name}` | {shown_small} | {shown_large} | {time:.1}x | {memory:.1}x |");
    }

    table(&["`contracts check` on one event's minor versions", "CPU time", "Memory"]);
    for minors in [sized(50, 2), sized(500, 3)] {
        let (folder, mut schema) = (scratch("history"), estate::schema(0));
        for minor in 0..minors {
            // Only the last version is new.
            for side in ["contracts", "before"].iter().take(if minor + 1 < minors { 2 } else { 1 }) {
                fs::create_dir_all(folder.join(side).join("orders")).unwrap();
                fs::write(folder.join(side).join(format!("orders/1.{minor}.0.json")), schema.to_string()).unwrap();
            }
            schema["properties"][format!("added{minor}")] = serde_json::json!({"type": "string"});
        }
        let cost = measure(contracts(&folder, "check --against before").stderr(std::process::Stdio::null()));
        println!("| {minors} versions, each with one more field | {:.2} s | {:.0} MB |", cost.cpu, cost.megabytes);
    }

    table(&["`contracts validate --wire envelope`", "CPU time", "Memory"]);
    let folder = scratch("validate");
    fs::create_dir(folder.join("contracts")).unwrap();
    fs::write(folder.join("contracts/shop.order-placed.v1.json"), messages::SCHEMA).unwrap();
    for lines in [sized(100_000, 1000), sized(1_000_000, 1000)] {
        // In pieces, since a child's peak memory counts from its parent's.
        let (mut file, thousand) = (
            fs::File::create(folder.join("messages.jsonl")).unwrap(),
            (messages::usual_envelope() + "\n").repeat(1000),
        );
        (0..lines / 1000).for_each(|_| file.write_all(thousand.as_bytes()).unwrap());
        let cost = measure(&mut contracts(&folder, "validate --wire envelope messages.jsonl"));
        println!("| {lines} lines | {:.2} s | {:.0} MB |", cost.cpu, cost.megabytes);
    }
    fs::remove_dir_all(folder).unwrap();
}
