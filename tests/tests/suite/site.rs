//! `contracts docs`. `.ci/site` opens its pages in a browser.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::json;

use crate::pact::samples;
use crate::support::{Folder, Ran, repository};

const ORDER: &str = "site/events/orders.order-placed.v2.html";

fn unescaped(html: &str) -> String {
    let entities = [("&#x2f;", "/"), ("&quot;", "\""), ("&#x27;", "'"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    entities.into_iter().fold(html.to_owned(), |text, (entity, letter)| text.replace(entity, letter))
}

/// What a reader sees, on one line.
fn text(html: &str) -> String {
    let pieces = Vec::from_iter(html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)));
    Vec::from_iter(unescaped(&pieces.join(" ")).split_whitespace()).join(" ")
}

fn attributes(html: &str, name: &str) -> Vec<String> {
    let tags = html.split('<').filter_map(|piece| Some(piece.split_once('>')?.0));
    tags.filter_map(|tag| Some(unescaped(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0))).collect()
}

#[track_caller]
fn assert_shows(folder: &Folder, page: &str, phrases: &[&str]) {
    let shown = text(&folder.read(page));
    phrases.iter().for_each(|phrase| assert!(shown.contains(phrase), "no `{phrase}` in\n{shown}"));
}

fn written(folder: &Folder) -> Vec<PathBuf> {
    let manifest = folder.read("site/contracts-site.txt");
    manifest.lines().map(|line| folder.path("site").join(line.split_once(' ').unwrap().1)).collect()
}

#[test]
fn an_event_page_has_all_that_a_consumer_needs() {
    let folder = samples();
    let export = "pact export --provider shop --select orders.order-placed.v2";
    folder.contracts(&format!("{export} --consumer shipping --field /lines/*/sku --out pacts/a.json")).exits(0);
    folder.contracts(&format!("{export} --consumer archive --out pacts/b.json")).exits(0);
    let old = "contracts/events/orders.order-placed.v1.json";
    let with_unit = folder.read(old).replace("\"minimum\": 0", "\"minimum\": 0, \"x-unit\": \"cents\"");
    folder.write(old, with_unit.replacen('{', "{\"deprecated\": true,", 1));
    folder.contracts("docs --out site --wire envelope").exits(0);

    let phrases = [
        "Topic orders Partition key /orderId Sent by shop Read by Shipping archive",
        "Every field is read by archive.",
        "sku string required min length 1 max length 32 read by Shipping quantity integer required at least 1 unitPrice",
        "customerEmail string (email) optional sensitive",
        "invoice object variant",
        "\"type\" : \"Orders.OrderPlaced\"",
        "\"sku\" : \"KETTLE-1L\"",
        "Version 2.0 from 1.0 breaking /amountMinor was removed",
    ];
    assert_shows(&folder, ORDER, &phrases);
    let phrases = ["This version is deprecated. The newest is version 2", "unit cents"];
    assert_shows(&folder, "site/events/orders.order-placed.v1.html", &phrases);
    assert_shows(&folder, "site/services/shipping.html", &["Sends 2 Parcel delivered", "Reads 1 Order placed v2"]);
    assert!(attributes(&folder.read(ORDER), "id").contains(&"/lines/*/unitPrice/currency".to_owned()));

    // The schema stands alone, although its file refers to another.
    let schema = serde_json::from_str(&folder.read("site/schemas/orders.order-placed.v2.json")).unwrap();
    let mut order = serde_json::from_str(&folder.contracts("example orders.order-placed.v2").stdout).unwrap();
    assert!(jsonschema::is_valid(&schema, &order));
    order["total"]["currency"] = json!("euro");
    assert!(!jsonschema::is_valid(&schema, &order));
}

#[test]
fn the_rust_of_a_page_compiles_under_each_convention() {
    let folder = samples();
    let module = |(at, wire): (usize, &str)| {
        folder.contracts(&format!("docs --out site --select orders.* {wire}")).exits(0);
        let page = folder.read(ORDER);
        let code = page.rsplit_once("<code>").unwrap().1.split_once("</code>").unwrap().0;
        format!("mod page{at} {{\n{}\n}}\n", unescaped(code))
    };
    let wires = ["", "--wire headers", "--wire envelope", "--wire hybrid", "--wire cloudevents", "--wire inline"];
    folder.write("src/lib.rs", String::from_iter(wires.into_iter().enumerate().map(module)));
    folder.make_crate("catalogue-snippets", "2024", "[dependencies]\nevent-contracts = { $RUNTIME }");
    folder.cargo("build").exits(0);
}

#[test]
fn every_link_leads_somewhere_for_every_kind_of_schema() {
    for source in ["contracts", "tests/cases/types", "tests/cases/wire", "tests/cases/asyncapi"] {
        let folder = Folder::with([("empty", "")]);
        Ran::of(folder.command().args(["docs", "--out", "site"]).arg(repository().join(source))).exits(0);
        for page in written(&folder).iter().filter(|path| path.extension().is_some_and(|own| own == "html")) {
            let html = std::fs::read_to_string(page).unwrap();
            let ids = attributes(&html, "id");
            assert_eq!(HashSet::<_>::from_iter(&ids).len(), ids.len(), "an id is repeated in {page:?}");
            assert_eq!(html.matches("<details").count(), html.matches("</details>").count());
            for link in [attributes(&html, "href"), attributes(&html, "src")].concat() {
                let (file, id) = link.split_once('#').unwrap_or((&link, ""));
                let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
                let has_id = |html: String| id.is_empty() || attributes(&html, "id").iter().any(|own| own == id);
                assert!(
                    link.starts_with("http") || std::fs::read_to_string(target).is_ok_and(has_id),
                    "{link} in {page:?}"
                );
            }
        }
    }
}

#[test]
fn a_contracts_text_stays_text() {
    let hostile = "\"'></title></script><script>alert(1)</script><img src=x onerror=alert(1)>";
    let description = format!(
        "**Bold** {hostile} [a](javascript:alert(1)) [b](JaVa&#115;cript:alert(1)) <javascript:alert(1)> [c](//example.com) \
         ![logo](https://example.com/a.png) [d](data:text/html,x)\n\n<iframe src=\"https://example.com\">\n\n```\"><script>\n```"
    );
    let field = json!({"enum": [hostile], "default": hostile, "description": description, "x-unit": hostile});
    let event = json!({"x-event": {"topic": format!("../../{hostile}")}, "description": description, "properties": {hostile: field}});
    let message = json!({"description": "shop.sold.v1", "contents": {}});
    let pact = json!({"consumer": {"name": hostile}, "provider": {"name": "../.."}, "messages": [message]});
    let folder = Folder::with([("contracts/shop.sold.v1.json", event.to_string()), ("pact.json", pact.to_string())]);
    Ran::of(folder.command().args(["docs", "--out", "site", "--pacts", "pact.json", "--title", hostile])).exits(0);

    for path in written(&folder) {
        assert!(path.canonicalize().unwrap().starts_with(folder.path("site").canonicalize().unwrap()));
        let html = std::fs::read_to_string(&path).unwrap();
        if path.extension().is_some_and(|own| own == "html") {
            assert_eq!(["<script", "<img", "<iframe"].map(|tag| html.matches(tag).count()), [2, 1, 0], "{html}");
            assert!(attributes(&html, "onerror").is_empty());
            let is_foreign = |link: &String| !link.starts_with('#') && (link.contains(':') || link.starts_with('/'));
            assert!(
                attributes(&html, "href").into_iter().filter(is_foreign).all(|own| own == "https://example.com/a.png")
            );
        }
    }
    assert!(folder.read("site/events/shop.sold.v1.html").contains("<strong>Bold</strong>"));
    assert_shows(&folder, "site/events/shop.sold.v1.html", &[hostile, "logo"]);
}

#[test]
fn it_replaces_only_what_it_wrote() {
    let folder = samples();
    folder.contracts("docs --out site --check").exits(1);
    assert!(!folder.path("site").exists());
    folder.write("site/index.html", "mine");
    folder.contracts("docs --out site").exits(2).says("index.html` is in the way");
    assert_eq!((folder.read("site/index.html"), folder.path("site/assets").exists()), ("mine".to_owned(), false));

    std::fs::rename(folder.path("site/index.html"), folder.path("site/CNAME")).unwrap();
    folder.contracts("docs --out site").exits(0);
    folder.write(ORDER, folder.read(ORDER).replace('\n', "\r\n"));
    folder.contracts("docs --out site --check").exits(0);
    folder.contracts("docs --out site --select transfers.* --check").exits(1).says("`site` is stale");
    folder.contracts("docs --out site --select transfers.*").exits(0);
    assert_eq!((folder.read("site/CNAME"), folder.path(ORDER).exists()), ("mine".to_owned(), false));

    folder.write("site/assets/style.css", "edited");
    folder.contracts("docs --out site").exits(2).says("style.css` is in the way");
    folder.write("site/contracts-site.txt", format!("{} ../contracts.toml\n", "0".repeat(64)));
    folder.contracts("docs --out site").exits(2).says("is not the list of files");
}

#[test]
fn a_site_among_the_contracts_is_not_read_as_contracts() {
    let folder = samples();
    folder.contracts("docs --out contracts/site").exits(0).says("10 contracts");
    folder.contracts("docs --out contracts/site --check").exits(0);
    folder.contracts("docs --out contracts/events").exits(2).says("give the site a folder of its own");
}

#[test]
fn a_large_estate_is_mapped_by_domain_and_types_that_multiply_are_shown_once() {
    let level = |at: usize| {
        let next = json!({"$ref": format!("#/$defs/d{}", at + 1)});
        (
            format!("d{at}"),
            if at < 20 { json!({"properties": {"left": next, "right": next}}) } else { json!({"type": "string"}) },
        )
    };
    let nested = json!({"properties": {"tree": {"$ref": "#/$defs/d0"}}, "$defs": serde_json::Map::from_iter((0..=20).map(level))});
    let plain = json!({"properties": {"id": {"type": "string"}}}).to_string();
    let folder =
        Folder::with((0..60).map(|at| (format!("contracts/domain{}.made{at}.v1.json", at % 20), plain.clone())));
    folder.write("contracts/domain0.nested.v1.json", nested.to_string());
    folder.contracts("docs --out site").exits(0);
    assert_shows(&folder, "site/index.html", &["domain0 4 events", "Not drawn: 2 domains."]);
    assert!(folder.read("site/events/domain0.nested.v1.html").matches("class=\"field\"").count() < 400);
}
