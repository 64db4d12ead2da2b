//! Which configstring holds what.

/// An info string of the server's public cvars.
pub const SERVER_INFO: usize = 0;
/// The intro track, and optionally the one to loop after it.
pub const MUSIC: usize = 2;
/// The map's title.
pub const MESSAGE: usize = 3;
pub const MESSAGE_OF_THE_DAY: usize = 4;
/// The two best scores, or [`NO_SCORE`].
pub const SCORES: [usize; 2] = [6, 7];
/// Must be [`VERSION`].
pub const GAME_VERSION: usize = 20;
pub const LEVEL_START_TIME: usize = 21;
/// `1` once the match has ended.
pub const INTERMISSION: usize = 22;
/// Materials that are drawn in place of others, each as `old=new:seconds@`.
pub const REMAPS: usize = 24;
/// A `1` or a `0` for each item: whether to load it before play.
pub const ITEMS: usize = 27;
/// The first of [`ASSET_SLOTS`] model names. Slot 0 stays empty.
pub const MODELS: usize = 32;
/// The first of [`ASSET_SLOTS`] sound names. Slot 0 stays empty.
pub const SOUNDS: usize = 288;
/// The first of an info string for each client.
pub const PLAYERS: usize = 544;

pub const ASSET_SLOTS: usize = 256;
pub const NO_SCORE: i32 = -9999;
pub const VERSION: &str = "baseoa-1";
