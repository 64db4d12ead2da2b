//! The paks of a level: which its clients need, and on a pure server which they may use.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use temblor_abi::ModuleKind;
use temblor_files::{Files, GamePath, Location, Pak, PakName};
use temblor_services::{LoadError, Map, Services, module_name, purity};
use temblor_text::{BStr, BString, ByteSlice, text};

use crate::settings::Settings;

/// So many checksums leave room in the gamestate for a match.
const MAX_LISTED: usize = 300;
/// The bytes for the names and checksums of the paks that a level needs.
const MAX_REFERENCES: usize = 3000;
/// A pure server's names are only for people to read, and are left out beyond this many bytes.
const MAX_NAMES: usize = 1000;
/// With its space.
const LONGEST_CHECKSUM: usize = 12;
/// How many of the paks that are left out of a list are named.
const MOST_NAMED: usize = 3;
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
        let essential = needed.iter().map(|file| &file.on_disk).chain(witnesses.into_iter().flatten());
        let needs = Needs { files: &files, map, essential: essential.collect() };
        let mut usable: Vec<&Pak> = files.paks().collect();
        if is_pure {
            needs.trim(&mut usable, "sv_paks", MAX_LISTED, |_| 1);
        }
        let mut referenced = usable.clone();
        referenced.retain(|pak| pak.in_mod || needs.essential.contains(&pak.path));
        let length = |pak: &Pak| PakName::fit(&pak.name).len() + 1 + LONGEST_CHECKSUM;
        needs.trim(&mut referenced, "sv_referencedPaks", MAX_REFERENCES, length);
        let referenced: Vec<Pak> = referenced.into_iter().cloned().collect();
        let allowed = if is_pure { usable } else { Vec::new() };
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

/// What decides which paks stay in a list that cannot hold them all.
struct Needs<'a> {
    files: &'a Files,
    map: &'a Map,
    /// The map's and the modules'.
    essential: HashSet<&'a PathBuf>,
}

impl Needs<'_> {
    /// The most needed first. It looks up each of the map's textures, and each map that there is.
    fn ranked<'p>(&self, mut paks: Vec<&'p Pak>) -> Vec<&'p Pak> {
        let holder = |path: GamePath| self.files.pak_with(&path).map(|pak| &pak.path);
        let textures = self.map.bsp.shaders.iter().filter_map(|shader| GamePath::parse(&shader.name).ok());
        let pictures = textures.flat_map(|texture| texture.candidates(&["tga", "jpg", "png"]));
        let with_its_textures: HashSet<&PathBuf> = pictures.filter_map(holder).collect();
        let maps = self.files.list("maps", ".bsp").into_iter().filter_map(|name| Map::path(&name).ok());
        let with_maps: HashSet<&PathBuf> = maps.filter_map(holder).collect();
        paks.sort_by_cached_key(|pak| {
            let own_name = pak.name.rsplit_str("/").next().unwrap_or_default().to_ascii_lowercase();
            let is_the_games =
                matches!(own_name.strip_prefix(b"pak"), Some([b'0'..=b'9'] | [b'0'..=b'9', b'-' | b'_', ..]));
            [
                !self.essential.contains(&pak.path),
                !is_the_games,
                !with_its_textures.contains(&pak.path),
                with_maps.contains(&pak.path),
                !pak.in_mod,
            ]
        });
        paks
    }

    /// Takes the least needed out of `paks` until the rest costs no more than `room`, and says which those were.
    fn trim(&self, paks: &mut Vec<&Pak>, list: &str, room: usize, cost: impl Fn(&Pak) -> usize) {
        if paks.iter().copied().map(&cost).sum::<usize>() <= room {
            return;
        }
        let (ranked, mut spent) = (self.ranked(paks.clone()), 0);
        let fits = |pak: &&&Pak| {
            spent += cost(pak);
            spent <= room
        };
        let (kept, left_out) = ranked.split_at(ranked.iter().take_while(fits).count());
        let named: Vec<String> = left_out.iter().take(MOST_NAMED).map(|pak| format!("{}.pk3", pak.name)).collect();
        let others = Some(left_out.len() - named.len()).filter(|&count| count > 0);
        log::warn!(
            "{list} has room for {} of {} paks, and leaves out {}{}",
            kept.len(),
            ranked.len(),
            named.join(", "),
            others.map(|count| format!(" and {count} more")).unwrap_or_default()
        );
        let kept: HashSet<&PathBuf> = kept.iter().map(|pak| &pak.path).collect();
        paks.retain(|pak| kept.contains(&pak.path));
    }
}

fn checksums<'a>(paks: impl IntoIterator<Item = &'a Pak>) -> BString {
    paks.into_iter().map(|pak| text!(pak.checksum, " ")).collect()
}

fn names<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> BString {
    names.into_iter().map(PakName::fit).collect::<Vec<_>>().join(&b' ').into()
}
