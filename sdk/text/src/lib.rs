//! Quake text, for the host and for modules alike.
//!
//! Names, chat and scripts are bytes that need not be UTF-8, so they travel as [`BStr`] and [`BString`].
//! Build them with [`text!`]: `format!` would replace the bytes that it cannot show.

pub mod color;
pub mod command;
pub mod number;
pub mod script;

mod blocks;
mod build;
mod encoding;
mod info;
mod tokens;

pub use blocks::info_blocks;
pub use bstr::{BStr, BString, ByteSlice, ByteVec};
pub use build::Piece;
pub use encoding::{plain_text, until_nul, write_terminated};
pub use info::{BadInfoText, Info, LeaveOut};
pub use tokens::Tokens;
