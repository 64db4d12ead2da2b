//! The files that `exec` reads, and whose word each is taken for.

use temblor_abi::ModuleKind;
use temblor_console::{Origin, Scripts};
use temblor_files::GamePath;
use temblor_text::BString;

use crate::Services;

/// Some hundred times a config that lists every setting.
const MAX_SCRIPT_BYTES: u64 = 4 << 20;

impl Scripts for Services {
    fn read(&self, name: &[u8], reader: Origin) -> Result<(Vec<u8>, Origin), String> {
        let path = GamePath::parse(name).map_err(|error| error.to_string())?;
        let location = self.files().locate(&path);
        let content = match &location {
            Some(large) if large.size > MAX_SCRIPT_BYTES => {
                Err(format!("{large}: a script may have at most {} MiB", MAX_SCRIPT_BYTES >> 20))
            }
            _ if reader == Origin::User => self.read_file(&path).map_err(|error| error.to_string()),
            _ => self.read_unless_private(&path).map_err(|error| error.to_string()),
        };
        if reader == Origin::User && location.is_some() && content.is_err() {
            self.has_unread_settings.set(true);
        }
        // What a mod ships may do what its menus may. A module can write any loose file but a `.cfg`.
        let is_shipped = location.is_some_and(|location| location.packed && location.in_mod);
        let is_users = !is_shipped && path.extension().is_some_and(|extension| extension == "cfg");
        let author = if is_users { Origin::User } else { Origin::Module(ModuleKind::Ui) };
        Ok((content?, author))
    }

    fn list(&self, folder: &str, suffix: &str) -> Vec<BString> {
        self.files().list(folder, suffix)
    }
}

impl Services {
    /// Gives a saved config that `exec` could not read another name, or the next save would replace it with defaults.
    pub fn set_aside_unreadable_config(&self) {
        let (files, path) = (self.files(), GamePath::parse(crate::CONFIG_FILE).ok());
        let Some(saved) = path.and_then(|path| files.locate(&path)) else { return };
        if !self.journal.is_replaying() && (saved.size > MAX_SCRIPT_BYTES || files.read(&saved.path).is_err()) {
            log::warn!("{saved} cannot be read, or has more than {} MiB", MAX_SCRIPT_BYTES >> 20);
            temblor_files::set_aside(&saved.on_disk).unwrap_or_else(|error| log::warn!("{error}"));
        }
    }
}
