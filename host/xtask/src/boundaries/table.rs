//! The table. `docs/architecture.md` has it in words.

/// The rule for some crates. It binds their code, and not their tests, benchmarks or build scripts.
pub(super) struct Row {
    /// A crate has the first row that names its folder.
    pub(super) folders: &'static str,
    /// All of our crates that they may depend on, directly or not.
    pub(super) may_use: &'static str,
    pub(super) never_knows: &'static [Thing],
}

/// Something of the machine's, and how its use shows.
pub(super) struct Thing {
    pub(super) name: &'static str,
    /// Those that must not be linked, through whatever other crate.
    pub(super) libraries: &'static str,
    /// Those that a crate's own sources must not have. It may still be handed the thing by a crate that it uses.
    pub(super) words: &'static str,
}

const WINDOW: Thing = Thing { name: "a window", libraries: "winit softbuffer arboard gilrs* x11* wayland*", words: "" };
const OPENGL: Thing = Thing { name: "OpenGL", libraries: "glow glutin*", words: "" };
const SOUND: Thing = Thing { name: "a sound device", libraries: "cpal alsa*", words: "" };
const CLOCK: Thing = Thing { name: "a clock", libraries: "", words: "Instant SystemTime UNIX_EPOCH chrono" };
const SOCKET: Thing = Thing {
    name: "a socket",
    libraries: "",
    words: "UdpSocket TcpStream TcpListener UnixStream UnixDatagram ToSocketAddrs to_socket_addrs mio socket2 ureq",
};
const FILES: Thing = Thing {
    name: "files",
    libraries: "tempfile dirs notify",
    words: "fs read_dir is_file is_dir try_exists metadata symlink_metadata canonicalize",
};
const TERMINAL: Thing =
    Thing { name: "the terminal", libraries: "", words: "stdin stdout stderr println eprintln eprint" };

const UNSEEN: &[Thing] = &[WINDOW, OPENGL, SOUND];
/// Values in, values out.
const PURE: &[Thing] = &[WINDOW, OPENGL, SOUND, CLOCK, SOCKET, FILES, TERMINAL];

#[rustfmt::skip]
pub(super) const TABLE: &[Row] = &[
    Row { folders: "sdk/text sdk/abi sdk/renderer", may_use: "", never_knows: PURE },
    Row { folders: "sdk/module", may_use: "sdk/abi sdk/text", never_knows: PURE },
    Row { folders: "sdk/raster", may_use: "sdk/renderer", never_knows: PURE },
    Row { folders: "sdk/harness", may_use: "sdk/abi", never_knows: UNSEEN },
    Row {
        folders: "renderers/* sdk/opengl sdk/templates/renderer",
        may_use: "sdk/renderer sdk/raster sdk/opengl",
        never_knows: &[WINDOW, SOUND, SOCKET, FILES],
    },
    Row { folders: "vm", may_use: "", never_knows: &[WINDOW, OPENGL, SOUND, SOCKET] },
    Row { folders: "game-modules/rules", may_use: "sdk/abi sdk/text", never_knows: PURE },
    Row { folders: "game-modules/bots", may_use: "sdk/abi sdk/text game-modules/rules", never_knows: PURE },
    Row {
        folders: "game-modules/* sdk/examples/* sdk/templates/mod",
        may_use: "sdk/abi sdk/text sdk/module game-modules/*",
        never_knows: PURE,
    },
    Row { folders: "host/formats", may_use: "sdk/abi sdk/text sdk/renderer", never_knows: PURE },
    Row { folders: "host/console host/protocol", may_use: "sdk/abi sdk/text", never_knows: PURE },
    Row { folders: "host/world host/map-compiler", may_use: "sdk/abi sdk/text sdk/renderer host/formats", never_knows: PURE },
    Row {
        folders: "host/base-pack",
        may_use: "sdk/abi sdk/text sdk/renderer host/formats host/map-compiler game-modules/rules",
        never_knows: &[WINDOW, OPENGL, SOUND, CLOCK, SOCKET],
    },
    Row { folders: "host/files", may_use: "sdk/text", never_knows: &[WINDOW, OPENGL, SOUND, SOCKET] },
    Row { folders: "host/net host/bundle host/toolchain", may_use: "", never_knows: UNSEEN },
    Row {
        folders: "host/services",
        may_use: "sdk/abi sdk/text sdk/renderer vm host/console host/files host/formats host/net host/protocol host/world",
        never_knows: &[WINDOW, OPENGL, SOUND, SOCKET],
    },
    Row {
        folders: "host/server",
        may_use: "sdk/abi sdk/text sdk/renderer vm host/console host/files host/formats host/net host/protocol host/world \
            host/services",
        never_knows: &[WINDOW, OPENGL, SOUND, CLOCK, SOCKET],
    },
    Row {
        folders: "host/client",
        may_use: "sdk/abi sdk/text sdk/renderer vm host/console host/files host/formats host/net host/protocol host/world \
            host/services host/scene host/audio",
        never_knows: &[WINDOW, OPENGL, CLOCK, SOCKET],
    },
    Row {
        folders: "host/scene",
        may_use: "sdk/abi sdk/text sdk/renderer host/files host/formats",
        never_knows: &[WINDOW, OPENGL, SOUND, SOCKET],
    },
    Row {
        folders: "host/audio",
        may_use: "sdk/abi sdk/text sdk/renderer host/files host/formats",
        never_knows: &[WINDOW, OPENGL, CLOCK, SOCKET],
    },
    Row {
        folders: "host/display",
        may_use: "sdk/abi sdk/text sdk/renderer host/files host/formats host/scene",
        never_knows: &[SOUND, SOCKET],
    },
    Row {
        folders: "host/lab",
        may_use: "sdk/abi sdk/text sdk/renderer vm host/console host/files host/formats host/net host/protocol host/world \
            host/services host/server game-modules/rules",
        never_knows: UNSEEN,
    },
    Row {
        folders: "host/dedicated",
        may_use: "sdk/abi sdk/text sdk/renderer vm host/console host/files host/formats host/net host/protocol host/world \
            host/services host/server host/bundle",
        never_knows: UNSEEN,
    },
    Row { folders: "host/app", may_use: "sdk/* vm host/* game-modules/rules", never_knows: &[] },
    Row { folders: "host/xtask", may_use: "sdk/text host/files host/toolchain", never_knows: UNSEEN },
    Row { folders: "host/fixtures host/fuzz", may_use: "*", never_knows: &[] },
];
