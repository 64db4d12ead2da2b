//! The paks of a level: which its clients need, and on a pure server which they may use.

use std::path::PathBuf;
use std::sync::Arc;

use temblor_abi::ModuleKind;
use temblor_files::{Files, Location, Pak, PakName};
use temblor_services::{LoadError, Map, Services, module_name, purity};
use temblor_text::{BStr, BString, ByteSlice, text};

use crate::settings::Settings;

/// So many checksums leave room in the gamestate for a match.
const MAX_LISTED: usize = 300;
/// A pure server's names are only for people to read, and are left out beyond this many bytes.
const MAX_NAMES: usize = 1500;
/// The beginnings of the names of id Software's own paks, which end in a digit and may not be passed on.
const NOT_FREE: [&str; 2] = ["baseq3/pak", "missionpack/pak"];

pub(crate) struct Paks {
    /// As they were when the level was loaded.
    pub(crate) files: Arc<Files>,
    pub(crate) is_pure: bool,
    referenced: Vec<Pak>,
}

/// A pak that clients may fetch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// What they ask for, as in `baseoa/map.pk3`.
    pub name: BString,
    /// Its file.
    pub path: PathBuf,
}

impl Paks {
    /// Works them out for a map, and sets the cvars that tell clients of them.
    pub(crate) fn publish(services: &Services, settings: Settings, map: &Map) -> Result<Self, LoadError> {
        services.console().cvars.apply_latched(settings.pure);
        let (files, is_pure) = (services.files(), services.cvar(settings.pure).is_on());
        let mut needed: Vec<Location> = vec![map.location.clone()];
        for (kind, cvar) in [(ModuleKind::Cgame, settings.cgame), (ModuleKind::Ui, settings.ui)] {
            let (name, location) = module_name(&files, kind)?;
            services.set_cvar(cvar, name);
            needed.extend(location);
        }
        for loose in needed.iter().filter(|location| is_pure && !location.packed && !files.is_older(location)) {
            log::warn!("{loose} is in no pk3, so the clients of a pure server cannot load it");
        }
        let witnesses = purity::witnesses(&files).map(|pak| pak.filter(|_| is_pure).map(|pak| &pak.path));
        let is_referenced = |pak: &&Pak| {
            pak.in_mod || witnesses.contains(&Some(&pak.path)) || needed.iter().any(|file| file.on_disk == pak.path)
        };
        let referenced: Vec<Pak> = files.paks().filter(is_referenced).take(MAX_LISTED / 4).cloned().collect();
        let mut allowed: Vec<&Pak> = files.paks().filter(|_| is_pure).collect();
        // What goes first are the other maps, which sort above the game's own `pak0` and its like more often than not.
        while allowed.len() > MAX_LISTED {
            let is_spare = |pak: &&Pak| !is_referenced(pak) && !pak.name.contains_str("/pak");
            allowed.remove(allowed.iter().position(is_spare).unwrap_or(MAX_LISTED));
        }
        let own_names = names(allowed.iter().map(|pak| pak.name.rsplit_str("/").next().unwrap_or_default()));
        services.set_cvar(settings.paks, checksums(allowed));
        services.set_cvar(settings.pak_names, if own_names.len() > MAX_NAMES { BString::default() } else { own_names });
        services.set_cvar(settings.referenced_paks, checksums(&referenced));
        services.set_cvar(settings.referenced_names, names(referenced.iter().map(|pak| pak.name.as_slice())));
        Ok(Self { files, is_pure, referenced })
    }

    pub(crate) fn offers(&self) -> impl Iterator<Item = Offer> {
        let is_free = |name: &BStr| {
            let name = name.to_ascii_lowercase();
            !NOT_FREE.iter().any(|start| matches!(name.strip_prefix(start.as_bytes()), Some([b'0'..=b'9'])))
        };
        self.referenced.iter().filter(move |pak| is_free(pak.name.as_bstr())).filter_map(|pak| {
            let name = PakName::parse(&names([pak.name.as_slice()]))?;
            Some(Offer { name: name.file().into(), path: pak.path.clone() })
        })
    }
}

fn checksums<'a>(paks: impl IntoIterator<Item = &'a Pak>) -> BString {
    paks.into_iter().map(|pak| text!(pak.checksum, " ")).collect()
}

fn names<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> BString {
    names.into_iter().map(PakName::fit).collect::<Vec<_>>().join(&b' ').into()
}
