//! Which configstring holds what.

/// An info string of the server's public cvars.
pub const SERVER_INFO: usize = 0;
/// An info string of the cvars that clients must agree on.
pub const SYSTEM_INFO: usize = 1;
/// The intro track, and optionally the one to loop after it.
pub const MUSIC: usize = 2;
/// The map's title.
pub const MESSAGE: usize = 3;
pub const MESSAGE_OF_THE_DAY: usize = 4;
/// Empty or 0 outside warm-up, else [`WAITING_FOR_PLAYERS`] or the time at which the match starts.
pub const WARM_UP: usize = 5;
/// Red's and blue's score; outside team games the two best, or [`NO_SCORE`].
pub const SCORES: [usize; 2] = [6, 7];
/// When the vote was called, or empty. It lasts [`VOTE_DURATION`].
pub const VOTE_TIME: usize = 8;
pub const VOTE_TEXT: usize = 9;
pub const VOTE_YES: usize = 10;
pub const VOTE_NO: usize = 11;
/// Must be [`VERSION`].
pub const GAME_VERSION: usize = 20;
pub const LEVEL_START_TIME: usize = 21;
/// `1` once the match has ended.
pub const INTERMISSION: usize = 22;
/// The [`FlagStatus`](super::FlagStatus) of the red and of the blue flag, a digit each.
pub const FLAGS: usize = 23;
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
/// The first of [`LOCATION_SLOTS`] names of places. Slot 0 is `unknown`.
pub const LOCATIONS: usize = 608;

pub const ASSET_SLOTS: usize = 256;
pub const LOCATION_SLOTS: usize = 64;
pub const NO_SCORE: i32 = -9999;
pub const WAITING_FOR_PLAYERS: i32 = -1;
/// In milliseconds.
pub const VOTE_DURATION: i32 = 30_000;
pub const VERSION: &str = "baseoa-1";
