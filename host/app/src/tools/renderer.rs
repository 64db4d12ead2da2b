//! `temblor renderer`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::Write;

use anyhow::{Result, ensure};
use temblor_bundle::{RENDERER_TEMPLATE, RENDERERS};

use super::sdk;

/// What the console's `renderer` command takes in place of a name.
const CONSOLE_WORDS: [&str; 2] = ["list", "reload"];

#[derive(clap::Subcommand)]
pub enum Renderer {
    /// Write a small working renderer crate into a new folder here
    New {
        /// The name of the folder, the crate and the renderer, such as clay
        name: String,
    },
    /// Unpack the SDK, with its C header and C example, and print its folder
    Sdk,
}

impl Renderer {
    pub(super) fn run(self) -> Result<()> {
        let result = match self {
            Self::New { name } => new(&name)?,
            Self::Sdk => sdk::unpack()?.display().to_string(),
        };
        Ok(writeln!(std::io::stdout(), "{result}")?)
    }
}

/// Returns what to do next.
fn new(name: &str) -> Result<String> {
    let mut taken = RENDERERS.iter().map(|&(stock, _)| stock).chain(CONSOLE_WORDS);
    ensure!(
        taken.all(|taken| taken != name),
        "{name:?} will not do as a name: `renderer {name}` means something else in the console"
    );
    sdk::new_crate(name, RENDERER_TEMPLATE)?;
    let library = format!("target/release/{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    Ok(format!(
        "Wrote the renderer {name}. Build it and play with it:

    cd {name}
    cargo build --release
    temblor --renderer {library} +map fault

Then change CLAY in src/lib.rs and build again. The running game picks it up."
    ))
}
