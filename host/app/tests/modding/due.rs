//! What each syscall must accept, and what it must refuse.

use temblor_abi::syscall::*;

pub(crate) const MEMORY: i32 = 16 << 16;
/// Where the test keeps a file's name, a map's, an inline model's, and zeros.
pub(crate) const TEXTS: [(i32, &str); 3] = [(0xc_0000, "default.cfg"), (0xc_0040, "maps/oa_dm1.bsp"), (0xc_0080, "*1")];
pub(crate) const ZEROS: i32 = 0xd_0000;

/// For each argument, a value that will do, and values that will not. The last byte of memory is not 0.
pub(crate) fn arguments(syscall: Syscall) -> Vec<(i32, &'static [i32])> {
    const OUTSIDE: &[i32] = &[MEMORY - 1, MEMORY, -4];
    const ABSENT_OR_OUTSIDE: &[i32] = &[0, MEMORY - 1, MEMORY, -4];
    let meaning = |letter| match letter {
        's' => (TEXTS[0].0, ABSENT_OR_OUTSIDE),
        'm' => (TEXTS[1].0, ABSENT_OR_OUTSIDE),
        '*' => (TEXTS[2].0, ABSENT_OR_OUTSIDE),
        'S' => (TEXTS[0].0, OUTSIDE),
        'p' => (ZEROS, ABSENT_OR_OUTSIDE),
        'P' => (ZEROS, OUTSIDE),
        'n' => (8, &[-1, i32::MIN][..]),
        'N' => (8, &[-1, MEMORY][..]),
        'k' => (516, &[-1, 0, MEMORY][..]),
        'x' => (0, &[-2, MEMORY][..]),
        'h' => (1, &[-2, MEMORY][..]),
        't' => (0, &[MEMORY][..]),
        '1' => (1, &[][..]),
        '0' => (0, &[][..]),
        other => unreachable!("{other}"),
    };
    signature(syscall).chars().map(meaning).collect()
}

/// `s`, `m` and `*` are strings and `p` is a pointer; in capitals they may be absent. `n` is a count, `N` one that must
/// fit in memory, and `k` a stride. `x` and `h` are indexes, and `t` must not lie ahead. A digit may be anything.
#[rustfmt::skip]
fn signature(syscall: Syscall) -> &'static str {
    match syscall {
        Syscall::System(which) => { use System::*; match which {
            Milliseconds | Argc => "",
            Print | Error | CvarInteger | CvarValue | CvarSetValue | CvarReset | AppendText => "s",
            RealTime => "P", CvarRegister => "Pss", CvarUpdate => "p", CvarSet => "sS", CvarString => "spN", CvarCreate => "ss",
            CvarInfoString | Argv => "0pN", Args => "pN", ExecuteText => "hs",
        }}
        Syscall::File(which) => { use File::*; match which {
            Open => "sPx", Read | Write => "pNh", Close => "x", Seek => "h0x", List => "sspN",
        }}
        Syscall::Math(which) => { use Math::*; match which {
            Sin | Cos | Atan2 | Sqrt | Floor | Ceil | Acos => "",
            Memset => "p0N", Memcpy => "ppN", Strncpy => "psN", MatrixMultiply => "ppp", AngleVectors => "pPPP",
            PerpendicularVector => "pp", SnapVector => "p",
        }}
        Syscall::Server(which) => { use Server::*; match which {
            DropClient | SendServerCommand => "1s", SetConfigstring | SetUserinfo => "hS", GetConfigstring | GetUserinfo => "xpN",
            GetServerinfo | GetEntityToken => "pN", BotAllocateClient => "", BotFreeClient => "x", GetUserCmd => "xp",
        }}
        Syscall::Space(which) => { use Space::*; match which {
            LocateGameData => "pNkpk", SetBrushModel => "p*", Trace | TraceCapsule => "ppPPp", InPvs | InPvsIgnorePortals => "pp",
            PointContents | AdjustAreaPortal | LinkEntity | UnlinkEntity => "p", AreasConnected | DebugPolygonDelete => "",
            EntitiesInBox => "PP0n", EntityContact | EntityContactCapsule => "PPp", DebugPolygonCreate => "0Np",
        }}
        Syscall::Connection(which) => { use Connection::*; match which {
            AddCommand | RemoveCommand | SendClientCommand => "s", GetGameState | GetClientState => "p",
            GetCurrentSnapshotNumber => "pp", GetSnapshot | GetServerCommand => "t", GetUserCmd => "tp",
            GetCurrentCmdNumber | SetUserCmdValue => "", GetEntityToken => "pN", GetConfigstring => "0pN",
        }}
        Syscall::Servers(which) => { use Servers::*; match which {
            CountPings | ClearPing | Count | MarkVisible | UpdatePings | ResetPings | Load | Save | GetServerPing | IsVisible
            | Compare => "",
            GetPing => "0pNp", GetPingInfo => "0pN", GetAddress | GetInfo => "00pN", Add => "0ss", Remove => "0s", GetStatus => "S",
        }}
        Syscall::Collision(which) => { use Collision::*; match which {
            LoadMap => "m", InlineModelCount => "", InlineModel => "x", TempBoxModel | TempCapsuleModel => "PP", InPvs => "pp",
            PointContents => "px", PlacedPointContents => "pxpp", BoxTrace | CapsuleTrace => "pppPPx",
            PlacedBoxTrace | PlacedCapsuleTrace => "pppPPx0pp",
        }}
        Syscall::Render(which) => { use Render::*; match which {
            MemoryRemaining | UpdateScreen | ClearScene | DrawStretchPic | RegisterFont => "",
            GetGlConfig | AddEntity | AddLight | AddAdditiveLight | RenderScene => "p", LoadWorld => "m", SetColor => "P",
            RegisterModel | RegisterSkin | RegisterShader | RegisterShaderNoMip => "s", AddPoly => "0Np", AddPolys => "0Nph",
            ModelBounds => "0pp", LerpTag => "p0000s", LightForPoint => "pppp", MarkFragments => "nppn0n", RemapShader => "ssS",
        }}
        Syscall::Sound(which) => { use Sound::*; match which {
            StartLocal | ClearLoops | StopLoop | StopMusic => "",
            Register => "s", Start => "P", AddLoop | AddLastingLoop => "0pP", UpdateEntityPosition => "0p", SetListener => "0pp",
            StartMusic => "SS",
        }}
        Syscall::Script(which) => { use Script::*; match which {
            Define | Load => "s", Free => "", ReadToken => "1p", Locate => "1pp",
        }}
        Syscall::Film(which) => if which == Film::Play { "s" } else { "" },
        Syscall::Desktop(which) => if matches!(which, Desktop::GetClipboard | Desktop::GetCdKey) { "pN" } else { "" },
        Syscall::Keys(which) => { use Keys::*; match which {
            GetCatcher | SetCatcher | IsDown | GetOverstrike | SetOverstrike | ReleaseAll => "",
            FindBinding => "s", GetName | GetBinding => "1pN", SetBinding => "1s",
        }}
        Syscall::Extension(which) => { use Extension::*; match which {
            GetValue => "0ns", AnnounceView | GetWindowSize => "p", DescribeCvar => "ss", DescribeCommand => "sss",
            GetFontMetrics => "xp", DrawText => "00x0pN",
        }}
    }
}
