use temblor_console::{CvarId, cvar_table};
use temblor_services::Services;

cvar_table! {
    /// The server's cvars.
    pub(crate) struct Settings {
        /// The map that is running.
        map_name: "mapname" = "nomap", SERVER_INFO | ROM;
        /// The checksum of its file.
        map_checksum: "sv_mapChecksum" = "", ROM;
        /// The commands that run when a match ends.
        next_map: "nextmap" = "";
        /// The server's name.
        host_name: "sv_hostname" = "Temblor", SERVER_INFO | ARCHIVE;
        /// Slots for players and bots, from 1 to 64.
        max_clients: "sv_maxclients" = "8", SERVER_INFO | LATCH;
        /// The mode: 0 free-for-all, 1 tournament, 3 team deathmatch, 4 capture the flag, 8 elimination.
        game_type: "g_gametype" = "0", SERVER_INFO | LATCH;
        /// Game frames a second, from 10 to 125.
        fps: "sv_fps" = "20", SYSTEM_INFO;
        /// Seconds of silence after which a client is dropped.
        timeout: "sv_timeout" = "200";
        /// How many of the first slots are kept for those who know sv_privatePassword.
        private_clients: "sv_privateClients" = "0", SERVER_INFO;
        /// The password for those slots.
        private_password: "sv_privatePassword" = "", PROTECTED;
        /// The most bytes a second that a client is sent; 0 leaves it to the client.
        max_rate: "sv_maxRate" = "0", SERVER_INFO;
        /// The least that a client may ask for.
        min_rate: "sv_minRate" = "0", SERVER_INFO;
        /// Whether the rate that a client on the LAN asks for is ignored.
        lan_force_rate: "sv_lanForceRate" = "1";
        /// Whether a client's commands beyond 10 at once and 2 a second are ignored.
        flood_protect: "sv_floodProtect" = "1", SERVER_INFO;
        /// When the dedicated server stops the game: 0 never, 1 while it is empty, 2 also while it has only bots.
        sleep: "sv_sleep" = "1";
        /// Hours after which a level is loaded again, so that its clock cannot overflow; at most 521.
        max_level_hours: "sv_maxLevelHours" = "521";
        /// A master server, which browsers ask and a server with dedicated 2 reports to. OpenArena's is dpmaster.deathmask.net.
        master1: "sv_master1" = "", ARCHIVE;
        /// A second master.
        master2: "sv_master2" = "", ARCHIVE;
        /// A third.
        master3: "sv_master3" = "", ARCHIVE;
        /// A fourth.
        master4: "sv_master4" = "", ARCHIVE;
        /// A fifth.
        master5: "sv_master5" = "", ARCHIVE;
        /// Counts level loads and restarts, so that stale input can be told apart.
        server_id: "sv_serverid" = "0", SYSTEM_INFO | ROM;
        /// Always 0: clients may use any files.
        pure: "sv_pure" = "0", SYSTEM_INFO | ROM;
        /// The network protocol's number.
        protocol: "protocol" = &temblor_protocol::PROTOCOL.to_string(), SERVER_INFO | ROM;
        /// Set to 1 by the menus to stop the local server.
        kill: "sv_killserver" = "0";
        /// Always 0: the host has no botlib, and bots live in the game module.
        botlib: "bot_enable" = "0", ROM;
    }
}

impl Settings {
    pub(crate) fn frames_per_second(self, services: &Services) -> u32 {
        services.cvar(self.fps).int().clamp(10, 125).cast_unsigned()
    }

    pub(crate) fn masters(self) -> [CvarId; 5] {
        [self.master1, self.master2, self.master3, self.master4, self.master5]
    }
}
