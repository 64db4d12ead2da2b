//! Sizes that the ABI and the wire fix. String sizes include the NUL.

/// Client slots.
pub const MAX_CLIENTS: usize = 64;
/// Entity numbers, the two reserved ones included.
pub const MAX_ENTITIES: usize = 1024;
/// Entities in one snapshot.
pub const MAX_SNAPSHOT_ENTITIES: usize = 256;
/// Configstring indexes.
pub const MAX_CONFIGSTRINGS: usize = 1024;
/// Bytes of all configstrings together.
pub const MAX_GAMESTATE_BYTES: usize = 16000;
/// Bytes of a game path.
pub const MAX_PATH: usize = 64;
/// Bytes of a command, a token or an info string.
pub const MAX_STRING: usize = 1024;
/// Bytes of one configstring, such as the system info.
pub const MAX_BIG_STRING: usize = 8192;
/// Bytes of a cvar value that a module can mirror.
pub const MAX_CVAR_STRING: usize = 256;
/// Bytes of an area mask, one bit for each of 256 areas.
pub const AREA_MASK_BYTES: usize = 32;
/// User commands that the client keeps for prediction.
pub const USER_CMD_BACKUP: usize = 64;
