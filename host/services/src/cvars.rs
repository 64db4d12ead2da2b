//! The cvars that both programs have.

use temblor_console::cvar_table;

cvar_table! {
    /// The cvars that both the server and the client heed.
    pub struct CommonCvars {
        /// The engine's name and version.
        version: "version" = concat!("Temblor ", env!("CARGO_PKG_VERSION")), SERVER_INFO | ROM;
        /// The mod's folder; empty for the base game.
        game: "fs_game" = "", SYSTEM_INFO | INIT;
        /// Where game data was looked for and how to get it, if none was found.
        data_notice: "fs_notice" = "", ROM;
        /// 1 prints details that help to find faults.
        developer: "developer" = "0";
        /// 1 in the dedicated server, and 2 in one that reports to masters.
        dedicated: "dedicated" = "0", INIT;
        /// 1 copies the console to qconsole.log in the home folder.
        log_file: "logfile" = "0", PROTECTED;
        /// Whether a mod's modules and assets are loaded again when their loose files change.
        watch: "mod_watch" = "1";
        /// The password for remote commands: a server with none takes none.
        rcon_password: "rconPassword" = "", PROTECTED;
        /// Whether cheats work: 1 after devmap, 0 after map.
        cheats: "sv_cheats" = "0", SYSTEM_INFO | ROM;
        /// How fast the game's time runs.
        timescale: "timescale" = "1", SYSTEM_INFO | CHEAT;
        /// Set by the menus and by the pause command, to pause a demo or a match that has one human.
        pause_wanted: "cl_paused" = "0", ROM;
        /// Whether the local match is paused.
        paused: "sv_paused" = "0", ROM;
        /// Whether a server runs in this process.
        server_running: "sv_running" = "0", ROM;
    }
}
