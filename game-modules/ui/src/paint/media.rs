//! The menus' pictures, models and sounds, each loaded when it is first needed.

use std::cell::RefCell;
use std::collections::HashMap;

use temblor_canvas::{Ink, find_picture};
use temblor_module::abi::{ShaderId, SoundChannel};
use temblor_module::text::{BString, text};
use temblor_module::ui::Host;

use super::figure::Figure;
use crate::catalog::Outfit;

pub(crate) struct Media {
    pub ink: Ink,
    host: Host,
    pictures: RefCell<HashMap<BString, Option<ShaderId>>>,
    figures: RefCell<HashMap<Outfit, Option<Figure>>>,
}

/// A sound that answers the player. Its number is in its file's name.
#[derive(Clone, Copy)]
pub(crate) enum Cue {
    Chosen = 1,
    Moved = 2,
    Left = 3,
}

impl Media {
    pub(crate) fn load(host: &Host) -> Self {
        Self { ink: Ink::load(host), host: *host, pictures: <_>::default(), figures: <_>::default() }
    }

    pub(crate) fn play(&self, cue: Cue) {
        if let Some(sound) = self.host.register_sound(text!("sound/misc/menu", cue as i32, ".wav")) {
            self.host.start_local_sound(sound, SoundChannel::LOCAL_SOUND);
        }
    }

    pub(super) fn picture(&self, path: &[u8]) -> Option<ShaderId> {
        *self.pictures.borrow_mut().entry(path.into()).or_insert_with(|| find_picture(&self.host, path))
    }

    pub(super) fn figure(&self, outfit: &Outfit) -> Option<Figure> {
        *self.figures.borrow_mut().entry(outfit.clone()).or_insert_with(|| Figure::load(&self.host, outfit))
    }
}
