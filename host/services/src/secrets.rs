//! Keeping the values of protected cvars from modules that read the files which hold them.

use temblor_abi::CvarFlags;
use temblor_files::{FileError, GamePath};
use temblor_text::{BString, ByteSlice, plain_text, text};

use crate::Services;
use crate::transcript::LOG_FILE;

/// The endings of the files in which people keep settings, and of their editors' copies.
const SCRIPTS: [&str; 3] = [".cfg", ".config", ".rc"];

impl Services {
    /// The console's log, captures and journals are not there for a module.
    pub(crate) fn read_unless_private(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        let name = path.folded();
        if name.contains_str(LOG_FILE) || name.contains_str(".pcap") {
            return Err(FileError::NotFound(path.clone()));
        }
        let content = self.read_file(path)?;
        if content.starts_with(temblor_net::journal::MAGIC) {
            return Err(FileError::NotFound(path.clone()));
        }
        Ok(content)
    }

    /// A file as a module may see it: a script lacks each line that names a protected cvar.
    pub fn read_for_module(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        let content = self.read_unless_private(path)?;
        if !SCRIPTS.iter().any(|ending| path.folded().contains_str(ending)) {
            return Ok(content);
        }
        let (console, script) = (self.console(), plain_text(&content).to_vec());
        let protected = console.cvars.iter().filter(|cvar| cvar.flags().contains(CvarFlags::PROTECTED));
        let names: Vec<Vec<u8>> = protected.map(|cvar| cvar.name().to_ascii_lowercase()).collect();
        let tells = |line: &[u8]| {
            let line = line.to_ascii_lowercase();
            names.iter().any(|name| line.contains_str(name))
        };
        let kept = script.lines().map(|line| text!(if tells(line) { b"".as_slice() } else { line }, "\n"));
        Ok(if tells(&script) { kept.collect::<BString>().into() } else { content })
    }
}
