//! What each crate never knows, checked against its dependencies and its sources.

mod table;
mod workspace;

use anyhow::{Result, ensure};

use table::{Row, TABLE};
use workspace::Crate;

pub(crate) fn check() -> Result<()> {
    let breaches = breaches(TABLE, &workspace::crates()?);
    ensure!(breaches.is_empty(), "against host/xtask/src/boundaries/table.rs:\n  {}", breaches.join("\n  "));
    Ok(())
}

fn breaches(table: &[Row], crates: &[Crate]) -> Vec<String> {
    let of_crate = |own: &Crate| match table.iter().find(|row| is_among(&own.folder, row.folders)) {
        Some(row) => breaches_of(row, own),
        None => vec![format!("{} has no row", own.folder)],
    };
    let is_gone = |pattern: &&str| !crates.iter().any(|own| is_among(&own.folder, pattern));
    let stale = table.iter().flat_map(|row| row.folders.split(' ')).filter(is_gone);
    crates.iter().flat_map(of_crate).chain(stale.map(|pattern| format!("no crate is at {pattern}"))).collect()
}

fn breaches_of(row: &Row, Crate { folder, ours, libraries, sources }: &Crate) -> Vec<String> {
    let strangers = ours.iter().filter(|other| !is_among(other, row.may_use));
    let mut breaches: Vec<_> = strangers.map(|other| format!("{folder} depends on {other}")).collect();
    for thing in row.never_knows {
        let linked = libraries.iter().filter(|library| is_among(library, thing.libraries));
        breaches.extend(linked.map(|library| format!("{folder} never knows {}, but links {library}", thing.name)));
        for (file, words) in sources {
            let named = thing.words.split_whitespace().filter(|word| words.contains(*word));
            breaches.extend(named.map(|word| format!("{folder} never knows {}, but {file} names {word}", thing.name)));
        }
    }
    breaches
}

/// Patterns have spaces between them, and `*` at the end of one stands for anything.
fn is_among(name: &str, patterns: &str) -> bool {
    patterns
        .split_whitespace()
        .any(|pattern| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The real workspace, with one crate changed.
    #[test]
    fn each_kind_of_breach_is_named() {
        let mut crates = workspace::crates().unwrap();
        assert_eq!(breaches(TABLE, &crates), [""; 0]);
        assert!(crates.iter().any(|own| own.sources.contains_key("sdk/examples/vampire/modules/game.rs")));
        let server = crates.iter_mut().find(|own| own.folder == "host/server").unwrap();
        assert!(server.ours.contains("host/formats") && server.libraries.contains("wasmtime"), "through other crates");
        assert!(server.sources["host/server/src/bans.rs"].contains("IpNet"));
        server.ours.insert("host/audio".into());
        server.libraries.insert("winit".into());
        let source = "#[cfg(test)] use std::net::UdpSocket;\n/// No SystemTime.\nfn late() { log!(Instant::now()) }";
        server.sources.insert("late.rs".into(), workspace::words(source).unwrap());
        crates.iter_mut().find(|own| own.folder == "host/lab").unwrap().folder = "host/attic".into();

        let mut new = breaches(TABLE, &crates);
        new.sort();
        let expected = [
            "host/attic has no row",
            "host/server depends on host/audio",
            "host/server never knows a clock, but late.rs names Instant",
            "host/server never knows a window, but links winit",
            "no crate is at host/lab",
        ];
        assert_eq!(new, expected);
    }
}
