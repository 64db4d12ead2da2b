use temblor_console::{CvarId, cvar_table};
use temblor_services::Services;

cvar_table! {
    /// The server's cvars.
    pub(crate) struct Settings {
        /// The map that is running.
        map_name: "mapname" = "nomap", SERVER_INFO | ROM;
        /// The checksum of its file.
        map_checksum: "sv_mapChecksum" = "", SYSTEM_INFO | ROM;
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
        /// Whether clients may use only the paks that the server has, from the next map on.
        pure: "sv_pure" = "0", SYSTEM_INFO | LATCH;
        /// The checksums of those paks.
        paks: "sv_paks" = "", SYSTEM_INFO | ROM;
        /// Their names.
        pak_names: "sv_pakNames" = "", SYSTEM_INFO | ROM;
        /// The checksums of the paks that this level needs: the map's and the mod's.
        referenced_paks: "sv_referencedPaks" = "", SYSTEM_INFO | ROM;
        /// Their names.
        referenced_names: "sv_referencedPakNames" = "", SYSTEM_INFO | ROM;
        /// The cgame that clients are to run: stock, or the hash of a file.
        cgame: "sv_cgame" = "", SYSTEM_INFO | ROM;
        /// The same of the menus.
        ui: "sv_ui" = "", SYSTEM_INFO | ROM;
        /// 1 lets clients fetch the paks that the level needs; add 2 to forbid HTTP, or 4 to forbid UDP.
        allow_download: "sv_allowDownload" = "1", SERVER_INFO;
        /// A web folder from which clients fetch FOLDER/NAME.pk3.
        _download_url: "sv_dlURL" = "", SERVER_INFO;
        /// KiB a second that all downloads over UDP share; 0 sets no limit.
        download_rate: "sv_dlRate" = "1000";
        /// Whether a demo is recorded of each human in each level.
        auto_record: "sv_autoRecord" = "0";
        /// 1 sends clients the entities that they cannot see too, to measure what culling saves.
        no_vis: "sv_novis" = "0";
        /// The network protocol's number.
        protocol: "protocol" = &temblor_protocol::PROTOCOL.to_string(), SERVER_INFO | ROM;
        /// Set to 1 by the menus to stop the local server.
        kill: "sv_killserver" = "0";
        /// Always 0: the host has no botlib, and bots live in the game module.
        _botlib: "bot_enable" = "0", ROM | INIT;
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
