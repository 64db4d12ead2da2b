use temblor_console::cvar_table;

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
