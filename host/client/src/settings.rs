use temblor_console::cvar_table;

cvar_table! {
    /// The client's cvars.
    pub(crate) struct Settings {
        /// Your name.
        name: "name" = "UnnamedPlayer", USER_INFO | ARCHIVE;
        /// Your player model, as MODEL or MODEL/SKIN.
        _model: "model" = "sarge", USER_INFO | ARCHIVE;
        /// The model of your head.
        _head_model: "headmodel" = "sarge", USER_INFO | ARCHIVE;
        /// The colour of your rail's core, from 1 to 7.
        _color1: "color1" = "4", USER_INFO | ARCHIVE;
        /// The colour of your rail's spiral, from 1 to 7.
        _color2: "color2" = "5", USER_INFO | ARCHIVE;
        /// Your health, and the share of damage that you deal, from 1 to 100.
        _handicap: "handicap" = "100", USER_INFO | ARCHIVE;
        /// Which words a mod uses of you: male, female or neuter.
        _sex: "sex" = "male", USER_INFO | ARCHIVE;
        /// Whether pick-ups are predicted.
        _predict_items: "cg_predictItems" = "1", USER_INFO | ARCHIVE;

        /// The most bytes a second that a server should send you, from 1000 to 90000.
        _rate: "rate" = "90000", USER_INFO | ARCHIVE;
        /// The most snapshots a second that it should send.
        _snaps: "snaps" = "125", USER_INFO | ARCHIVE;
        /// The password for a private server, or for a private slot.
        _password: "password" = "", USER_INFO;

        /// The most packets a second that are sent, from 15 to 1000.
        max_packets: "cl_maxpackets" = "125", ARCHIVE;
        /// How many earlier packets' input each repeats, against loss, from 0 to 5.
        packet_dup: "cl_packetdup" = "1", ARCHIVE;
        /// 1 asks for whole snapshots instead of changes.
        no_delta: "cl_nodelta" = "0";
        /// 1 prints the size of each message from the server, and 2 its content too.
        show_net: "cl_shownet" = "0";
        /// Seconds of silence after which the server is given up.
        timeout: "cl_timeout" = "60";
        /// The server that reconnect joins.
        last_server: "cl_lastServer" = "", ARCHIVE;
        /// The address of the server that you are on.
        current_server: "cl_currentServerAddress" = "", ROM;
        /// Milliseconds for which the browser waits for a server's answer.
        max_ping: "cl_maxPing" = "800", ARCHIVE;
        /// 1 fetches the paks that a server needs and you lack; add 2 to forbid HTTP, or 4 to forbid UDP.
        allow_download: "cl_allowDownload" = "1", ARCHIVE;
        /// The most MiB that are taken from one server.
        download_limit: "cl_downloadLimit" = "1024", ARCHIVE | PROTECTED;
        /// The pak that is being downloaded.
        download_name: "cl_downloadName" = "", ROM;
        /// Its size in bytes, or 0 if that is not known.
        download_size: "cl_downloadSize" = "0", ROM;
        /// How many of them have arrived.
        download_count: "cl_downloadCount" = "0", ROM;
        /// When it began, in the menus' milliseconds.
        download_time: "cl_downloadTime" = "0", ROM;
        /// Where rcon sends its commands; if empty, to the server of the match.
        rcon_address: "rconAddress" = "", PROTECTED;

        /// Mouse speed: a count turns the view by this many times m_yaw or m_pitch degrees.
        sensitivity: "sensitivity" = "5", ARCHIVE;
        /// Added to the sensitivity for each count of the mouse in a millisecond, so that a quick flick turns further.
        mouse_acceleration: "cl_mouseAccel" = "0", ARCHIVE;
        /// Whether the mouse's motion is averaged over two frames.
        mouse_filter: "m_filter" = "0", ARCHIVE;
        /// Degrees of yaw for a count of the mouse.
        mouse_yaw: "m_yaw" = "0.022", ARCHIVE;
        /// Degrees of pitch for a count of the mouse; negative inverts it.
        mouse_pitch: "m_pitch" = "0.022", ARCHIVE;
        /// Whether the mouse looks up and down without +mlook.
        free_look: "cl_freelook" = "1", ARCHIVE;
        /// Whether you run unless +speed is held.
        run: "cl_run" = "1", ARCHIVE;
        /// Degrees a second that +left and +right turn.
        yaw_speed: "cl_yawspeed" = "140", ARCHIVE;
        /// Degrees a second that +lookup and +lookdown turn.
        pitch_speed: "cl_pitchspeed" = "140", ARCHIVE;
        /// Degrees a second that a gamepad's stick turns at full tilt.
        pad_yaw_speed: "pad_yawspeed" = "300", ARCHIVE;
        /// The same up and down; negative inverts it.
        pad_pitch_speed: "pad_pitchspeed" = "180", ARCHIVE;
        /// The share of a stick's travel that does nothing, from 0 to 0.9.
        pad_dead_zone: "pad_deadzone" = "0.15", ARCHIVE;
        /// Milliseconds by which the view lags further behind the server, from -30 to 30.
        time_nudge: "cl_timeNudge" = "0";

        /// Whether every match that you play is recorded, in a demo for each level.
        auto_record: "cl_autoRecordDemo" = "0", ARCHIVE;
        /// Whether demos play as fast as they can, one frame for each 50 ms, and report their frame rate.
        timedemo: "timedemo" = "0";
        /// The demo that is playing.
        demo: "cl_demo" = "", ROM;

        /// How fast it plays, from 0.01 to 16.
        demo_speed: "cl_demoSpeed" = "1";
        /// The seconds of it that have been played.
        demo_time: "cl_demoTime" = "0", ROM;
        /// The seconds that it has.
        demo_length: "cl_demoLength" = "0", ROM;
        /// The loudness of everything, from 0 to 1.
        volume: "s_volume" = "0.8", ARCHIVE;
        /// The loudness of music, from 0 to 1.
        music_volume: "s_musicvolume" = "0.25", ARCHIVE;
        /// Whether the pitch of missiles bends as they pass.
        doppler: "s_doppler" = "1", ARCHIVE;
        /// Seconds for which printed lines show over the game.
        notify_time: "con_notifytime" = "3", ARCHIVE;
        /// The size of the console's text; 0 follows the window's height.
        console_scale: "con_scale" = "0", ARCHIVE;

        /// Always 1 in the game.
        _running: "cl_running" = "1", ROM;
        /// The last error, which the main menu shows.
        error_message: "com_errorMessage" = "", ROM;
    }
}
