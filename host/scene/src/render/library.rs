//! Loads renderer libraries: once for each content, from a private copy, and for good.
//!
//! Unloading a Rust library is unsound while any thread holds one of its thread-locals, and loading one that is cut
//! short, or overwriting one that is loaded, kills the process without an error.

#![expect(unsafe_code, reason = "loads native code")]

use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sha2::{Digest, Sha256};
use temblor_renderer::StructSize;
use temblor_renderer::table::{Canvas, ENTRY_NAME, Entry, RendererTable, VERSION};

use crate::{RendererCode, RendererSource, SceneError};

/// Each library's table by the hash of its file. This is global because what a process has loaded is.
static LOADED: Mutex<BTreeMap<String, RendererTable>> = Mutex::new(BTreeMap::new());

macro_rules! offsets {
    ($($call:ident),*) => { [$((stringify!($call), std::mem::offset_of!(RendererTable, $call))),*] };
}
/// C leaves a field that is not named null, which Rust's function pointers cannot be.
const CALLS: [(&str, usize); 8] =
    offsets![create, destroy, clear_assets, add_image, add_material, add_mesh, set_lightmaps, draw];

pub(super) struct Library {
    pub(super) name: String,
    pub(super) table: RendererTable,
    pub(super) canvas: Canvas,
}

impl Library {
    pub(super) fn load(source: &RendererSource) -> Result<Self, SceneError> {
        let load = || -> Result<Self, Box<dyn Error>> {
            let table = match &source.code {
                RendererCode::Embedded(bytes) => load_once(source, bytes)?,
                RendererCode::File(path) => {
                    // A crash in native code says nothing, so this may be the last line.
                    log::info!("Loading the renderer {}", path.display());
                    load_once(source, &std::fs::read(path)?)?
                }
                RendererCode::Linked(linked) => linked.0,
            };
            let canvas = Canvas::from_number(table.canvas).ok_or("it draws on an unknown kind of canvas")?;
            Ok(Self { name: source.name.clone(), table, canvas })
        };
        load().map_err(|cause| {
            let file =
                if let RendererCode::File(path) = &source.code { path.clone() } else { source.name.clone().into() };
            let detail = cause.source().map(|detail| format!(": {detail}")).unwrap_or_default();
            SceneError::Library { file, cause: format!("{cause}{detail}") }
        })
    }
}

fn load_once(source: &RendererSource, bytes: &[u8]) -> Result<RendererTable, Box<dyn Error>> {
    let hash: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&table) = loaded.get(&hash) {
        return Ok(table);
    }
    if bytes.starts_with(b"\x7fELF\x02\x01") && elf_end(bytes).is_none_or(|end| end > bytes.len() as u64) {
        return Err("the file is cut short; it may still be being written".into());
    }
    let name: String = source.name.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    let name = format!("{name}-{}{DLL_SUFFIX}", &hash[..32]);
    let table = match keep_copy(&source.cache, &name, bytes) {
        Ok(copy) => read_table(&copy)?,
        Err(error) => {
            log::warn!("{error}; a temporary copy is used");
            // A library that is loaded outlives its file.
            let folder = private_folder()?;
            read_table(&keep_copy(folder.path(), &name, bytes)?)?
        }
    };
    loaded.insert(hash, table);
    Ok(table)
}

fn keep_copy(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf, Box<dyn Error>> {
    // A relative name would make the loader search the system's folders.
    let copy = std::path::absolute(folder.join(name))?;
    if std::fs::read(&copy).ok().as_deref() != Some(bytes) {
        temblor_files::replace_file(&copy, bytes)?;
        prune(folder);
    }
    Ok(copy)
}

fn private_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir()
}

/// Each rebuild leaves a copy. Removing one that is loaded does no harm, and a stock one is unpacked again.
fn prune(cache: &Path) {
    const KEPT: usize = 32;
    let entries = cache.read_dir().into_iter().flatten().flatten();
    let mut by_age: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    by_age.sort();
    by_age.iter().rev().skip(KEPT).for_each(|(_, old)| drop(std::fs::remove_file(old)));
}

/// Where the last segment or section header of a little-endian 64-bit ELF file ends.
fn elf_end(file: &[u8]) -> Option<u64> {
    let field = |offset: u64, size: usize| {
        let bytes = file.get(usize::try_from(offset).ok()?..)?.get(..size)?;
        Some(bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    };
    let sections_end = field(0x28, 8)?.checked_add(field(0x3a, 2)? * field(0x3c, 2)?)?;
    let (segments, stride) = (field(0x20, 8)?, field(0x36, 2)?);
    (0..field(0x38, 2)?).try_fold(sections_end, |end, number| {
        let part = |offset: u64| field(segments.checked_add(number * stride + offset)?, 8);
        Some(end.max(part(0x08)?.checked_add(part(0x20)?)?))
    })
}

fn read_table(copy: &Path) -> Result<RendererTable, Box<dyn Error>> {
    let library: &libloading::Library = Box::leak(Box::new(open(copy)?));
    // SAFETY: a renderer declares this name with this type, and the library is never unloaded.
    let entry = unsafe { library.get::<Entry>(ENTRY_NAME) };
    let table = entry.map_err(|_| format!("it does not export {}", ENTRY_NAME.to_string_lossy()))?();
    if table.is_null() {
        return Err("it offers no table".into());
    }
    // SAFETY: the table of every version begins with these two fields.
    unsafe { check_version((*table).size, (*table).version)? };
    // SAFETY: it is of this version and this long, and each of these fields is one pointer.
    let is_null = |offset| unsafe { table.byte_add(offset).cast::<*const ()>().read() }.is_null();
    if let Some((name, _)) = CALLS.iter().find(|&&(_, offset)| is_null(offset)) {
        return Err(format!("its table has no function for {name}").into());
    }
    // SAFETY: as above, and no function is null.
    Ok(unsafe { table.read() })
}

fn check_version(size: StructSize, version: u32) -> Result<(), String> {
    match version {
        VERSION if size.holds::<RendererTable>() => Ok(()),
        VERSION => Err("its table is too short".into()),
        _ => Err(format!("it was built for renderer interface {version}, not {VERSION}: rebuild it")),
    }
}

/// Resolves every symbol now, so that a missing one fails here and not in mid-frame.
#[cfg(unix)]
fn open(copy: &Path) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: this runs the library's initialisers. Renderers are trusted: they come from the installation or the user.
    unsafe { Library::open(Some(copy), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

#[cfg(not(unix))]
fn open(copy: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: this runs the library's initialisers. Renderers are trusted: they come from the installation or the user.
    unsafe { libloading::Library::new(copy) }
}
