//! OpenArena 0.8.8's wire format and demo files, in both directions. It opens no socket and reads no clock.
//!
//! From the outside in: a datagram is [`connectionless`] or belongs to a [`Channel`], which carries messages. A server
//! writes its messages with [`ServerMessage`] and a client reads them with an [`Inbox`]; a [`ClientMessage`] goes the
//! other way, over the [`Uplink`] that a [`Handshake`] ends in. A [`demo`] is a file of server messages.

pub mod connectionless;
pub mod demo;
pub mod masters;

mod adaptive;
mod bits;
mod channel;
mod client_message;
mod configstrings;
mod delta;
mod digest;
mod download;
mod error;
mod fields;
mod handshake;
mod huffman;
mod inbox;
mod meter;
mod reliable;
mod scramble;
mod server_message;
mod snapshot;
mod tableau;
mod uplink;
mod user_cmd;
mod voice;

pub use channel::{Channel, Framing, Message, Role};
pub use client_message::{ClientHeader, ClientMessage, MAX_USER_CMDS};
pub use configstrings::{Assembler, Configstrings, Piece};
pub use digest::Digest;
pub use download::Download;
pub use error::ProtocolError;
pub use fields::{Value, entity_fields, player_fields};
pub use handshake::{Handshake, Progress, Versions};
pub use inbox::{Inbox, Received};
pub use meter::{Charge, Meter, Section, Subject};
pub use reliable::Commands;

pub use bits::is_sendable;
pub use server_message::ServerMessage;
pub use snapshot::{Baselines, Gamestate, SNAPSHOT_BACKUP, Snapshot};
pub use tableau::{Coder, SharedSnapshot, Tableau};
pub use uplink::Uplink;

/// The protocol's number, as OpenArena counts.
pub const PROTOCOL: i32 = 71;
/// Quake III 1.32's number for the same messages.
pub const QUAKE3_PROTOCOL: i32 = 68;
/// The game's name in the handshake, which OpenArena shares with Quake III.
pub const GAME_NAME: &str = "Quake3Arena";
/// Where masters listen unless their names say otherwise.
pub const MASTER_PORT: u16 = 27950;
/// The longest message, in bytes.
pub const MAX_MESSAGE: usize = 16384;
