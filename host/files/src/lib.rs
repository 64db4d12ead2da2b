//! The search path: one tree of game files made of folders, pk3 archives and the older games' PAK files.
//!
//! [`Files`] is a snapshot of the archives that exist when it is opened. It holds no file open, and threads may share
//! it. It knows nothing of what files contain.

mod archive;
mod download;
mod error;
mod folder;
mod installed;
mod inventory;
mod layout;
mod location;
mod pack;
mod pak;
mod path;
mod replace;
mod search;
mod shelf;
mod unfinished;
mod write;

pub use download::Draft;
pub use error::FileError;
pub use installed::Installed;
pub use layout::{BASE_GAME, BuiltIn, GameDir, Layout, Mod, game_folders};
pub use location::{File, Location};
pub use pak::{Pak, PakName, Terms};
pub use path::{BadPath, GamePath};
pub use replace::{Replacement, replace_file, set_aside};
pub use search::Files;
pub use shelf::LOOSE_ONLY;
pub use write::BUILD_RECEIPT;
