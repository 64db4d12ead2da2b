//! The embedded SDK, and new crates that build on it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use temblor_bundle::{SDK, SDK_VERSION};

const LONGEST_NAME: usize = 32;

/// Writes out whatever of the SDK is missing or altered, and returns its folder.
pub(super) fn unpack() -> Result<PathBuf> {
    let data = dirs::data_dir().context("there is no data folder to unpack the SDK into: set XDG_DATA_HOME")?;
    // Beside the home folder and not in it: modules write there, and cargo would run what they left.
    let folder = std::path::absolute(data.join("temblor-sdk").join(SDK_VERSION))?;
    let program = std::env::current_exe().unwrap_or_default().display().to_string();
    for (path, text) in SDK.iter().chain([&(temblor_harness::ENGINE_NOTE, program.as_str())]) {
        let file = folder.join(path);
        // A file that was written again would make every crate that uses it build again.
        if std::fs::read(&file).ok().as_deref() != Some(text.as_bytes()) {
            temblor_files::replace_file(&file, text.as_bytes())?;
        }
    }
    Ok(folder)
}

/// Makes the folder `name` here and fills it from `template`, or else leaves nothing.
pub(super) fn new_crate(name: &str, template: &[(&str, &str)]) -> Result<()> {
    check_name(name)?;
    let folder = std::path::absolute(name).context("cannot find the current folder")?;
    match std::fs::create_dir(&folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{}: it exists already; remove it or pick another name", folder.display())
        }
        made => made.with_context(|| format!("{}: cannot make this folder", folder.display()))?,
    }
    fill(&folder, name, template).inspect_err(|_| drop(std::fs::remove_dir_all(&folder)))
}

fn fill(folder: &Path, name: &str, template: &[(&str, &str)]) -> Result<()> {
    let sdk = unpack()?;
    let sdk = sdk.to_str().with_context(|| format!("{}: cargo needs a path in UTF-8", sdk.display()))?;
    // TOML escapes its strings as JSON does.
    let quoted = serde_json::to_string(sdk)?;
    for (path, text) in template {
        let text = text
            .replace("@NAME@", name)
            .replace("temblor_mod_template", &name.replace('-', "_"))
            .replace("@SDK@", &quoted[1..quoted.len() - 1]);
        temblor_files::replace_file(&folder.join(path), text.as_bytes())?;
    }
    Ok(())
}

/// A name must do for a folder, a package and a library on every system.
fn check_name(name: &str) -> Result<()> {
    let is_plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    ensure!(
        is_plain && name.starts_with(char::is_alphabetic) && name.len() <= LONGEST_NAME,
        "{name:?} will not do as a name: use up to {LONGEST_NAME} of a-z, 0-9, - and _, with a letter first"
    );
    ensure!(
        !name.replace('_', "-").starts_with("temblor-"),
        "{name:?} will not do as a name: those that begin with temblor- are the SDK's"
    );
    Ok(())
}
