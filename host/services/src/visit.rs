//! Playing with another's choice of files, a server's or a demo's, while the player's own settings stay.

use std::sync::Arc;

use temblor_abi::ModuleKind;
use temblor_files::{Files, GameDir, Layout, Terms};
use temblor_text::Info;

use crate::modules::module_key;
use crate::{LoadError, Services};

pub(crate) struct Visit {
    own_files: Arc<Files>,
    /// A demo's is empty, since it is played with whatever modules there are.
    system_info: Info,
}

impl Visit {
    /// What the server calls a module, if it is Temblor.
    pub(crate) fn module(&self, kind: ModuleKind) -> Option<String> {
        Some(self.system_info.get(module_key(kind)).to_string()).filter(|name| !name.is_empty())
    }
}

impl Services {
    /// The search path for a game, with every pak that there is now.
    pub fn files_for(&self, game: Option<GameDir>, terms: Terms) -> Result<Files, LoadError> {
        Ok(Files::open_for(Layout { game, ..self.files().layout().clone() }, terms)?)
    }

    /// Plays with `files`, and the modules that `system_info` names, until [`Services::end_visit`]. No module may be running.
    pub fn begin_visit(&self, files: Files, system_info: Info) {
        let own_files = self.own_files();
        self.visit.replace(Some(Visit { own_files, system_info }));
        self.use_files(Arc::new(files));
    }

    /// Whether the files are another's choice.
    pub fn is_visiting(&self) -> bool {
        self.visit.borrow().is_some()
    }

    /// Goes back to the player's own game, with whatever has been downloaded since.
    pub fn end_visit(&self) {
        let Some(Visit { own_files, .. }) = self.visit.take() else { return };
        self.use_files(own_files);
        self.look_for_new_paks();
    }

    /// Opens the player's own search path again, if that can be done.
    pub fn look_for_new_paks(&self) {
        if let (false, Ok(files)) = (self.is_visiting(), Files::open(self.files().layout().clone())) {
            let known: Vec<String> = self.files().damaged().iter().map(ToString::to_string).collect();
            let damaged = files.damaged().iter().map(ToString::to_string);
            damaged.filter(|error| !known.contains(error)).for_each(|error| log::warn!("{error}"));
            self.use_files(Arc::new(files));
        }
    }

    /// The search path of the game that the player chose, which takes the config and the demos.
    pub fn own_files(&self) -> Arc<Files> {
        self.visit.borrow().as_ref().map_or_else(|| self.files(), |visit| visit.own_files.clone())
    }
}
