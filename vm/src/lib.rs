//! The sandbox that runs game modules. It knows how a syscall arrives, never what one means.
//!
//! A [`Sandbox`] turns wasm, or Quake III's bytecode, into an [`Instance`]. The module reaches the host only through [`Syscalls`], and the host
//! reaches its memory only through [`Memory`], where every address is checked together with its length. An instance
//! that has failed once is never entered again.

mod cache;
mod call;
mod error;
mod instance;
mod limits;
mod memory;
mod profile;
mod qvm;
mod sandbox;

pub use call::{Buffer, Call};
pub use error::{Fault, VmError};
pub use instance::{Enter, Guest, Instance, Syscalls};
pub use limits::Limits;
pub use memory::{Address, Memory, Ptr};
pub use profile::{Cost, Profile};
pub use qvm::{Translation, translate as translate_qvm};
pub use sandbox::{Compilation, Sandbox};
