//! What a user's debug build costs, beside typify in a build script.

mod user;

use std::fs;

use self::user::{Crate, Kind, Types};
use crate::process::{Cost, best_of};
use crate::{estate, sized, table};

fn row(measure: &str, own: Cost, peer: Cost) {
    let both = |cost: Cost| format!("{:.2} s ({:.2})", cost.wall, cost.cpu);
    println!(
        "| {measure} | {} | {} | {:.2}x ({:.2}x) |",
        both(own),
        both(peer),
        own.wall / peer.wall,
        own.cpu / peer.cpu
    );
}

pub fn run() {
    table(&["Debug build, wall (CPU)", "event-contracts", "typify", "Ratio"]);
    many_contracts();
    few_contracts();
    table(&["`cargo check` of one `contracts!` id, wall (CPU)", "Among 2,000 files", "Alone", "Ratio"]);
    one_among_many();
}

fn many_contracts() {
    let new = |types, kind| Crate::new(types, kind, sized(200, 4));
    let edited = |user: &Crate, command| best_of(2, |round| user.recompile(command, round));
    let checked = |user: &Crate| {
        user.compile("check");
        edited(user, "check")
    };
    let (own, peer) = (new(Types::BuildScript, Kind::Library), new(Types::Typify, Kind::Library));
    row("Library of 200: clean", own.clean_build(), peer.clean_build());
    let (peer_rebuild, by_macro) = (edited(&peer, "build"), new(Types::Macro, Kind::Library));
    row("Library of 200: after editing one", edited(&own, "build"), peer_rebuild);
    by_macro.clean_build();
    row("The same with the macro", edited(&by_macro, "build"), peer_rebuild);
    row("Library of 200: `cargo check` after editing one", checked(&own), checked(&peer));
    row("Generation alone, 200", best_of(3, |_| own.generate()), best_of(3, |_| peer.generate()));

    let (own, peer) = (new(Types::BuildScript, Kind::Program), new(Types::Typify, Kind::Program));
    row("Program that uses 200: clean", own.clean_build(), peer.clean_build());
    row("Program that uses 200: after editing one", edited(&own, "build"), edited(&peer, "build"));
}

fn few_contracts() {
    let programs =
        [Types::Typify, Types::BuildScript, Types::Macro, Types::Packaged].map(|types| (types, Kind::Program));
    let services = [Types::BuildScript, Types::Absent].map(|types| (types, Kind::Service));
    let crates: Vec<_> = programs.into_iter().chain(services).map(|(types, kind)| Crate::new(types, kind, 5)).collect();
    // They take turns, since a shared machine's speed drifts by more than they differ.
    let rounds: Vec<Vec<_>> = (0..sized(2, 1)).map(|_| crates.iter().map(Crate::clean_build).collect()).collect();
    let [peer, build_script, by_macro, packaged, service, bare] =
        std::array::from_fn(|at| best_of(rounds.len(), |round| rounds[round][at]));
    for (entrance, own) in [("build.rs", build_script), ("macro", by_macro), ("packaged crate", packaged)] {
        row(&format!("Program that uses 5: clean, {entrance}"), own, peer);
    }
    let added = |cost: Cost| Cost { wall: cost.wall - bare.wall, cpu: cost.cpu - bare.cpu, ..cost };
    row("Added to a service that has serde, serde_json, syn and uuid", added(service), added(peer));
}

fn one_among_many() {
    let check = |count: usize| {
        let user = Crate::new(Types::Macro, Kind::Library, count);
        best_of(5, |round| {
            let id = estate::file_name(0).replace(".json", "");
            let source = format!("event_contracts::contracts!({id:?}); pub const ROUND: usize = {round};");
            fs::write(user.folder.join("src/lib.rs"), source).unwrap();
            user.compile("check")
        })
    };
    row("After an edit to the calling file", check(sized(2000, 4)), check(1));
}
