//! Which code a module is.

use std::rc::Rc;

use sha2::{Digest, Sha256};
use temblor_abi::ModuleKind;
use temblor_files::{File, Files, GamePath, Location};
use temblor_vm::{Instance, Syscalls, VmError};

use crate::{LoadError, Services};

/// Debian's `.qvm` files start with this. They hold no code, only the name of a native library, which is never loaded.
const DEBIAN_STUB: &[u8] = b"NTVE";
/// The better first.
const FORMATS: [&str; 2] = ["wasm", "qvm"];
const STOCK: &str = "stock";

pub(crate) type Tap = Box<dyn Fn(Rc<dyn Syscalls>) -> Rc<dyn Syscalls>>;

/// The wasm of the modules that a program embeds. A dedicated server leaves the client's empty.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct StockModules {
    pub game: &'static [u8],
    pub cgame: &'static [u8],
    pub ui: &'static [u8],
}

impl Services {
    /// Starts the module that the server has named; else `vm/NAME.wasm` or `.qvm` from the current game's own folder; else the stock one.
    pub fn load_module(&self, kind: ModuleKind, syscalls: Rc<dyn Syscalls>) -> Result<Instance, LoadError> {
        let (files, named) = (self.files(), self.visit.borrow().as_ref().map(|visit| visit.module(kind)));
        let file = match named.flatten() {
            Some(name) if name == STOCK && files.is_pure() => None,
            Some(name) if name != STOCK => {
                let mut present = FORMATS.into_iter().filter_map(|format| files.read(&module_path(kind, format)?).ok());
                Some(present.find(|file| hash(file) == name).ok_or(LoadError::OtherModule(kind.name()))?)
            }
            // Such a server knows only bytecode, and has made sure that it is the one in its paks.
            None if files.is_pure() => read_module(&files, kind, "qvm")?,
            _ => module_file(&files, kind)?,
        };
        let Some(file) = file else { return self.load_stock_module(kind, syscalls) };
        let syscalls = self.tap.borrow().iter().fold(syscalls, |syscalls, tap| tap(syscalls));
        Ok(self.sandbox.load(&file.location.to_string(), &file.bytes, syscalls)?)
    }

    /// Puts a tracer or a test between the engine and each of a mod's modules that is loaded from now on.
    pub fn tap_syscalls(&self, tap: impl Fn(Rc<dyn Syscalls>) -> Rc<dyn Syscalls> + 'static) {
        self.tap.replace(Some(Box::new(tap)));
    }

    /// Prints where a module was when it broke.
    pub fn note_crash(&self, error: &VmError) {
        if error.is_crash() && !error.backtrace.is_empty() {
            self.console().print(format!("{} was stopped\n{}", error.module, error.backtrace));
        }
    }

    /// Starts the stock module, whatever the game brings.
    pub fn load_stock_module(&self, kind: ModuleKind, syscalls: Rc<dyn Syscalls>) -> Result<Instance, LoadError> {
        let wasm = match kind {
            ModuleKind::Game => self.stock.game,
            ModuleKind::Cgame => self.stock.cgame,
            ModuleKind::Ui => self.stock.ui,
        };
        Ok(self.sandbox.load(&format!("vm/{}.wasm (stock)", kind.name()), wasm, syscalls)?)
    }
}

/// The key of the system info under which a Temblor server names one of its clients' modules.
pub(crate) fn module_key(kind: ModuleKind) -> String {
    format!("sv_{}", kind.name())
}

/// What a server calls the module that this search path gives, `stock` or a hash, and where that lies.
pub fn module_name(files: &Files, kind: ModuleKind) -> Result<(String, Option<Location>), LoadError> {
    Ok(module_file(files, kind)?.map_or((STOCK.into(), None), |file| (hash(&file), Some(file.location))))
}

pub(crate) fn module_path(kind: ModuleKind, format: &str) -> Option<GamePath> {
    GamePath::parse(format!("vm/{}.{format}", kind.name())).ok()
}

/// The base game's own bytecode is what the stock modules stand in for, so only a mod's counts.
pub(crate) fn module_file(files: &Files, kind: ModuleKind) -> Result<Option<File>, LoadError> {
    let in_mod = files.layout().game.is_some();
    let is_own = |format: &&str| {
        let location = module_path(kind, format).and_then(|path| files.locate(&path));
        location.is_some_and(|location| location.in_mod == in_mod && (in_mod || *format == "wasm"))
    };
    FORMATS.into_iter().find(is_own).map_or(Ok(None), |format| read_module(files, kind, format))
}

fn read_module(files: &Files, kind: ModuleKind, format: &str) -> Result<Option<File>, LoadError> {
    let path = module_path(kind, format).filter(|path| files.locate(path).is_some());
    let mut file = path.map(|path| files.read(&path)).transpose()?;
    if let Some(stub) = file.take_if(|file| file.bytes.starts_with(DEBIAN_STUB)).filter(|stub| stub.location.in_mod) {
        log::warn!("{}: this is a stub for a native library, so the stock module runs instead", stub.location);
    }
    Ok(file)
}

fn hash(file: &File) -> String {
    Sha256::digest(&file.bytes)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
