//! Which code a module is.

use std::rc::Rc;

use temblor_abi::ModuleKind;
use temblor_files::GamePath;
use temblor_vm::{Instance, Syscalls};

use crate::{LoadError, Services};

/// Debian's `.qvm` files start with this. They hold no code, only the name of a native library, which is never loaded.
const DEBIAN_STUB: &[u8] = b"NTVE";

/// The wasm of the modules that a program embeds. A dedicated server leaves the client's empty.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct StockModules {
    pub game: &'static [u8],
    pub cgame: &'static [u8],
    pub ui: &'static [u8],
}

impl Services {
    /// Starts `vm/NAME.wasm` from the current game's own folder, or else the stock module.
    pub fn load_module(&self, kind: ModuleKind, syscalls: Rc<dyn Syscalls>) -> Result<Instance, LoadError> {
        let files = self.files();
        let in_mod = files.layout().game.is_some();
        let own = |extension: &str| {
            let path = GamePath::parse(format!("vm/{}.{extension}", kind.name())).ok()?;
            files.locate(&path).filter(|location| location.in_mod == in_mod).map(|_| files.read(&path))
        };
        if let Some(file) = own("wasm").transpose()? {
            return Ok(self.sandbox.load(&file.location.to_string(), &file.bytes, syscalls)?);
        }
        // The base game's own bytecode is what the stock modules stand in for.
        if let Some(file) = in_mod.then(|| own("qvm")).flatten().transpose()? {
            if !file.bytes.starts_with(DEBIAN_STUB) {
                return Err(LoadError::content(
                    &file.location,
                    "QVM bytecode is not supported: the mod needs a wasm build",
                ));
            }
            log::warn!("{}: this is a stub for a native library, so the stock module runs instead", file.location);
        }
        self.load_stock_module(kind, syscalls)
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
