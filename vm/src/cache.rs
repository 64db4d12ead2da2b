//! Compiled code, kept in memory between levels and on disk between runs.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use sha2::{Digest as _, Sha256};
use wasmtime::{Engine, Module};

const KEPT_IN_MEMORY: usize = 6;
const KEPT_ON_DISK: usize = 48;
const EXTENSION: &str = "cwasm";
/// That of a file which is being written. One that a kill has left is pruned in its turn, like any other.
const UNFINISHED: &str = "part";

pub(crate) type Digest = [u8; 32];

pub(crate) struct Cache {
    pub(crate) store: Store,
    recent: RefCell<VecDeque<(Digest, Module)>>,
}

/// The part that other threads can use too.
#[derive(Clone)]
pub(crate) struct Store {
    engine: Engine,
    folder: Option<PathBuf>,
}

impl Cache {
    pub(crate) fn new(engine: Engine, folder: Option<PathBuf>) -> Self {
        Self { store: Store { engine, folder }, recent: RefCell::default() }
    }

    pub(crate) fn compiled(&self, wasm: &[u8]) -> wasmtime::Result<Module> {
        let key = self.store.key(wasm);
        let known = self.recent.borrow().iter().find(|(known, _)| *known == key).map(|(_, module)| module.clone());
        known
            .map_or_else(|| self.store.load_or_compile(&key, wasm), Ok)
            .inspect(|module| self.remember(key, module.clone()))
    }

    pub(crate) fn remember(&self, key: Digest, module: Module) {
        let mut recent = self.recent.borrow_mut();
        recent.retain(|(known, _)| *known != key);
        recent.push_front((key, module));
        recent.truncate(KEPT_IN_MEMORY);
    }
}

impl Store {
    pub(crate) fn key(&self, wasm: &[u8]) -> Digest {
        let mut settings = DefaultHasher::new();
        self.engine.precompile_compatibility_hash().hash(&mut settings);
        Sha256::new().chain_update(settings.finish().to_le_bytes()).chain_update(wasm).finalize().into()
    }

    pub(crate) fn load_or_compile(&self, key: &Digest, wasm: &[u8]) -> wasmtime::Result<Module> {
        let Some(folder) = &self.folder else { return Module::from_binary(&self.engine, wasm) };
        let name: String = key.iter().map(|byte| format!("{byte:02x}")).collect();
        let file = folder.join(name).with_extension(EXTENSION);
        if let Some(module) = self.load(&file) {
            return Ok(module);
        }
        let module = Module::from_binary(&self.engine, wasm)?;
        if let Err(error) = store(folder, &file, &module) {
            log::warn!("{}: cannot keep the compiled module: {error}", file.display());
        }
        Ok(module)
    }

    /// A file is its content's digest and then the content. One that is damaged counts as absent.
    #[expect(unsafe_code, reason = "compiled code is trusted as it is loaded")]
    fn load(&self, file: &Path) -> Option<Module> {
        let bytes = std::fs::read(file).ok()?;
        let (digest, code) = bytes.split_first_chunk::<32>()?;
        if Sha256::digest(code).as_slice() != digest {
            return None;
        }
        // SAFETY: only `store` writes to this private folder, and the digest shows that what it wrote is unchanged.
        unsafe { Module::deserialize(&self.engine, code) }.ok()
    }
}

fn store(folder: &Path, file: &Path, module: &Module) -> wasmtime::Result<()> {
    let code = module.serialize()?;
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().suffix(&format!(".{UNFINISHED}")).tempfile_in(folder)?;
    draft.write_all(&Sha256::digest(&code))?;
    draft.write_all(&code)?;
    draft.persist(file)?;

    let is_ours = |file: &Path| file.extension().is_some_and(|end| end == EXTENSION || end == UNFINISHED);
    let ours = folder.read_dir()?.flatten().filter(|entry| is_ours(&entry.path()));
    let mut by_age: Vec<_> =
        ours.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    by_age.sort();
    // Another process may be pruning too.
    by_age.iter().rev().skip(KEPT_ON_DISK).for_each(|(_, old)| drop(std::fs::remove_file(old)));
    Ok(())
}
