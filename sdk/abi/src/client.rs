//! What the client tells cgame and ui about the connection.

use crate::limits::{AREA_MASK_BYTES, MAX_CONFIGSTRINGS, MAX_GAMESTATE_BYTES, MAX_SNAPSHOT_ENTITIES, MAX_STRING};
use crate::macros::{closed_enum, flags, layout, open_enum};
use crate::{EntityState, PlayerState};

flags! {
    /// Notes on a [`Snapshot`]. `SERVER_COUNT` flips at each map load and restart.
    SnapshotFlags {
        RATE_DELAYED = 0x1,
        NOT_ACTIVE = 0x2,
        SERVER_COUNT = 0x4,
    }
}

layout! {
    /// The world as one client saw it at one server time.
    Snapshot (53772 bytes) {
        /// Notes from the server.
        flags: SnapshotFlags,
        /// Round trip, in milliseconds.
        ping: i32,
        /// When it was taken.
        server_time: i32,
        /// A set bit hides that area.
        area_mask: [u8; AREA_MASK_BYTES],
        /// The viewer.
        player: PlayerState,
        /// How many of `entity_slots` are filled.
        entity_count: i32,
        /// See [`Snapshot::entities`].
        entity_slots: [EntityState; MAX_SNAPSHOT_ENTITIES],
        /// Never written.
        unused: i32,
        /// The last server command that had arrived with it.
        server_command_sequence: i32,
    }
}

impl Snapshot {
    /// The visible entities, in rising number. The viewer's own is not among them.
    pub fn entities(&self) -> &[EntityState] {
        self.entity_slots.get(..self.entity_count as usize).unwrap_or_default()
    }
}

layout! {
    /// Every configstring, packed.
    GameState (20100 bytes) {
        /// Where each starts in `data`; 0 for an empty one.
        offsets: [i32; MAX_CONFIGSTRINGS],
        /// NUL-terminated strings, the first of them empty.
        data: [u8; MAX_GAMESTATE_BYTES],
        /// Bytes of `data` in use.
        data_count: i32,
    }
}

impl GameState {
    /// A configstring; empty if it is unset or the index is out of range.
    pub fn get(&self, index: usize) -> &[u8] {
        let tail = self.offsets.get(index).and_then(|&offset| self.data.get(offset as usize..));
        tail.and_then(|tail| tail.split(|&byte| byte == 0).next()).unwrap_or_default()
    }
}

open_enum! {
    /// How far the client has got. `LOADING` is inside cgame's init, and `PRIMED` awaits the first snapshot.
    ConnectionState {
        UNINITIALIZED = 0,
        DISCONNECTED = 1,
        AUTHORIZING = 2,
        CONNECTING = 3,
        CHALLENGING = 4,
        CONNECTED = 5,
        LOADING = 6,
        PRIMED = 7,
        ACTIVE = 8,
        CINEMATIC = 9,
    }
}

layout! {
    /// The connection as the menus see it.
    UiClientState (3084 bytes) {
        /// How far it has got.
        state: ConnectionState,
        /// How many requests have gone unanswered.
        connect_packet_count: i32,
        /// The player's slot.
        client_num: i32,
        /// The address that was asked for.
        server_name: [u8; MAX_STRING],
        /// Always empty.
        update_info: [u8; MAX_STRING],
        /// The server's last word on the request.
        message: [u8; MAX_STRING],
    }
}

open_enum! {
    /// What a sound is for. A channel does not cut off an earlier sound.
    SoundChannel {
        AUTO = 0,
        LOCAL = 1,
        WEAPON = 2,
        VOICE = 3,
        ITEM = 4,
        BODY = 5,
        LOCAL_SOUND = 6,
        ANNOUNCER = 7,
    }
}

closed_enum! {
    /// One of the browser's lists of servers.
    ServerList {
        /// What `localservers` found.
        Local = 0,
        /// An old name for the next.
        Mplayer = 1,
        /// What `globalservers` found.
        Internet = 2,
        /// Those that the player keeps.
        Favorites = 3,
    }
}
