//! The calls out of a module, with their numbers for game, cgame and ui.
//!
//! Each variant lists its argument words and result. `out` is an address that the host writes to, and `?` may be 0.

use crate::ModuleKind;

macro_rules! number {
    (_) => {
        None
    };
    ($number:literal) => {
        Some($number)
    };
}

macro_rules! syscalls {
    ($($(#[$doc:meta])* $group:ident { $($(#[$call_doc:meta])* $call:ident = [$($number:tt),*],)* })*) => {
        /// Any syscall.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Syscall {
            $($(#[$doc])* $group($group),)*
        }

        impl Syscall {
            /// Every syscall of every module.
            pub const ALL: &[Self] = &[$($(Self::$group($group::$call),)*)*];

            /// The call's number for this kind of module, if it may make the call.
            #[inline]
            pub const fn number(self, module: ModuleKind) -> Option<i32> {
                let numbers: [Option<i32>; 3] = match self {
                    $($(Self::$group($group::$call) => [$(number!($number)),*],)*)*
                };
                numbers[module as usize]
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum $group {
                $($(#[$call_doc])* $call,)*
            }

            impl From<$group> for Syscall {
                #[inline]
                fn from(call: $group) -> Self {
                    Self::$group(call)
                }
            }
        )*
    };
}

impl Syscall {
    /// The call that this kind of module means by `number`.
    #[inline]
    pub fn from_number(module: ModuleKind, number: i32) -> Option<Self> {
        static TABLES: [Table; 3] = [table(ModuleKind::Game), table(ModuleKind::Cgame), table(ModuleKind::Ui)];
        *TABLES[module as usize].get(usize::try_from(number).ok()?)?
    }
}

/// The cvar that holds the number of [`Extension::GetValue`]. Where it is absent, there are no extensions.
pub const EXTENSION_CVAR: &str = "//trap_GetValue";

impl Extension {
    /// The key by which [`Extension::GetValue`] finds this call.
    pub const fn key(self) -> &'static str {
        match self {
            Self::GetValue => "trap_GetValue",
            Self::AnnounceView => "trap_R_AnnounceView_Temblor",
            Self::GetWindowSize => "trap_GetWindowSize_Temblor",
            Self::DescribeCvar => "trap_Cvar_SetDescription_Q3E",
            Self::DescribeCommand => "trap_Cmd_SetDescription_Temblor",
            Self::GetFontMetrics => "trap_R_GetFontMetrics_Temblor",
            Self::DrawText => "trap_R_DrawText_Temblor",
        }
    }
}

type Table = [Option<Syscall>; 768];

const fn table(module: ModuleKind) -> Table {
    let mut table: Table = [None; _];
    let mut calls = Syscall::ALL;
    while let [call, rest @ ..] = calls {
        if let Some(number) = call.number(module) {
            assert!(table[number as usize].is_none(), "two syscalls share a number");
            table[number as usize] = Some(*call);
        }
        calls = rest;
    }
    table
}

syscalls! {
    /// The console, cvars, commands and clocks.
    System {
        /// `(text)`: to the console, with no newline added.
        Print = [0, 0, 1],
        /// `(text)`: ends the level or connection, and never returns.
        Error = [1, 1, 0],
        /// `()`: the host's clock.
        Milliseconds = [2, 2, 2],
        /// `(time out?)`: Unix seconds.
        RealTime = [41, 70, 64],
        /// `(mirror out?, name, default, flags)`.
        CvarRegister = [3, 3, 50],
        /// `(mirror)`: refreshes it if the cvar changed.
        CvarUpdate = [4, 4, 51],
        /// `(name, value?)`: at once, whatever its flags; no value restores the default.
        CvarSet = [5, 5, 3],
        /// `(name)`.
        CvarInteger = [6, _, _],
        /// `(name)`: as a float.
        CvarValue = [_, _, 4],
        /// `(name, buffer, size)`.
        CvarString = [7, 6, 5],
        /// `(name, float)`.
        CvarSetValue = [_, _, 6],
        /// `(name)`: as the console would.
        CvarReset = [_, _, 7],
        /// `(name, default, flags)`.
        CvarCreate = [_, _, 8],
        /// `(flags, buffer, size)`.
        CvarInfoString = [_, _, 9],
        /// `()`: words in the current command.
        Argc = [8, 7, 10],
        /// `(index, buffer, size)`.
        Argv = [9, 8, 11],
        /// `(buffer, size)`: all words but the first.
        Args = [_, 9, _],
        /// `(when, text)`.
        ExecuteText = [14, _, 12],
        /// `(text)`: to the command buffer.
        AppendText = [_, 14, _],
    }
    /// The search path and the home folder.
    File {
        /// `(path, handle out?, mode)`: the length, or −1; with no handle, the length or 0.
        Open = [10, 10, 13],
        /// `(buffer, size, handle)`: always 0.
        Read = [11, 11, 14],
        /// `(bytes, size, handle)`.
        Write = [12, 12, 15],
        /// `(handle)`.
        Close = [13, 13, 16],
        /// `(handle, offset, from)`.
        Seek = [45, 89, 86],
        /// `(folder, suffix, buffer, size)`: how many NUL-terminated names were written.
        List = [38, _, 17],
    }
    /// The little C library of QVMs. Floats travel as their bits.
    Math {
        /// `(dest, byte, size)`.
        Memset = [100, 100, 100],
        /// `(dest, source, size)`.
        Memcpy = [101, 101, 101],
        /// `(dest, source, size)`: dest.
        Strncpy = [102, 102, 102],
        /// `(radians)`.
        Sin = [103, 103, 103],
        /// `(radians)`.
        Cos = [104, 104, 104],
        /// `(y, x)`.
        Atan2 = [105, 105, 105],
        /// `(x)`.
        Sqrt = [106, 106, 106],
        /// `(x)`.
        Floor = [110, 107, 107],
        /// `(x)`.
        Ceil = [111, 108, 108],
        /// `(x)`.
        Acos = [_, 111, _],
        /// `(a, b, product out)`: 3×3, row by row.
        MatrixMultiply = [107, _, _],
        /// `(angles, forward out?, right out?, up out?)`.
        AngleVectors = [108, _, _],
        /// `(out, unit vector)`.
        PerpendicularVector = [109, _, _],
        /// `(vector)`: rounds it in place, ties to even.
        SnapVector = [42, 71, _],
    }
    /// The game's clients and strings.
    Server {
        /// `(client, reason)`: calls the game's `ClientDisconnect` before it returns.
        DropClient = [16, _, _],
        /// `(client or −1 for all, text)`: reliable and ordered.
        SendServerCommand = [17, _, _],
        /// `(index, text?)`.
        SetConfigstring = [18, _, _],
        /// `(index, buffer, size)`.
        GetConfigstring = [19, _, _],
        /// `(client, buffer, size)`.
        GetUserinfo = [20, _, _],
        /// `(client, info?)`.
        SetUserinfo = [21, _, _],
        /// `(buffer, size)`.
        GetServerinfo = [22, _, _],
        /// `()`: a slot with no connection, or −1.
        BotAllocateClient = [34, _, _],
        /// `(client)`.
        BotFreeClient = [35, _, _],
        /// `(client, command out)`: its latest.
        GetUserCmd = [36, _, _],
        /// `(buffer, size)`: 1, or 0 at the end of the map's entity text.
        GetEntityToken = [37, _, _],
    }
    /// The game's entities in the world.
    Space {
        /// `(entities, count, stride, players, stride)`: the arrays that the host reads and writes.
        LocateGameData = [15, _, _],
        /// `(entity, "*N")`: takes that inline model's shape, and links.
        SetBrushModel = [23, _, _],
        /// `(trace out, start, min?, max?, end, pass, mask)`.
        Trace = [24, _, _],
        /// `(..)`: as `Trace`.
        TraceCapsule = [43, _, _],
        /// `(point, pass)`.
        PointContents = [25, _, _],
        /// `(a, b)`.
        InPvs = [26, _, _],
        /// `(a, b)`.
        InPvsIgnorePortals = [27, _, _],
        /// `(entity, open)`.
        AdjustAreaPortal = [28, _, _],
        /// `(area, area)`.
        AreasConnected = [29, _, _],
        /// `(entity)`.
        LinkEntity = [30, _, _],
        /// `(entity)`.
        UnlinkEntity = [31, _, _],
        /// `(min, max, numbers out, room)`: how many.
        EntitiesInBox = [32, _, _],
        /// `(min, max, entity)`: whether the box overlaps its exact shape.
        EntityContact = [33, _, _],
        /// `(..)`: as `EntityContact`.
        EntityContactCapsule = [44, _, _],
        /// `(colour, count, points)`.
        DebugPolygonCreate = [39, _, _],
        /// `(id)`.
        DebugPolygonDelete = [40, _, _],
    }
    /// The client's view of the server.
    Connection {
        /// `(name)`: offers it for completion.
        AddCommand = [_, 15, _],
        /// `(name)`.
        RemoveCommand = [_, 72, _],
        /// `(text)`: reliably, to the server.
        SendClientCommand = [_, 16, _],
        /// `(game state out)`.
        GetGameState = [_, 50, _],
        /// `(number out, server time out)`.
        GetCurrentSnapshotNumber = [_, 51, _],
        /// `(number, snapshot out)`: 1, or 0 if it was lost or is too old.
        GetSnapshot = [_, 52, _],
        /// `(sequence)`: 1 if it is now the current command.
        GetServerCommand = [_, 53, _],
        /// `()`: of the newest user command.
        GetCurrentCmdNumber = [_, 54, _],
        /// `(number, command out)`: 1, or 0 if it is too old.
        GetUserCmd = [_, 55, _],
        /// `(weapon, mouse scale)`.
        SetUserCmdValue = [_, 56, _],
        /// `(buffer, size)`: 1, or 0 at the end, which rewinds.
        GetEntityToken = [_, 86, _],
        /// `(state out)`.
        GetClientState = [_, _, 44],
        /// `(index, buffer, size)`: whether it is set.
        GetConfigstring = [_, _, 45],
    }
    /// The server browser. A list is a [`ServerList`](crate::ServerList), and a slot one of 32 for the `ping` command.
    Servers {
        /// `()`: the slots in use.
        CountPings = [_, _, 46],
        /// `(slot)`.
        ClearPing = [_, _, 47],
        /// `(slot, buffer, size, milliseconds out)`: the address, and 0 until it answers or `cl_maxPing` has passed.
        GetPing = [_, _, 48],
        /// `(slot, buffer, size)`: the server's answer.
        GetPingInfo = [_, _, 49],
        /// `(list)`: −1 while a master's answer is awaited.
        Count = [_, _, 65],
        /// `(list, index, buffer, size)`.
        GetAddress = [_, _, 66],
        /// `(list, index, buffer, size)`: the server's answer, with `addr`, `ping` and `nettype`.
        GetInfo = [_, _, 67],
        /// `(list, index or −1 for all, flag)`: only visible servers are pinged.
        MarkVisible = [_, _, 68],
        /// `(list)`: pings some more; 1 while any are left.
        UpdatePings = [_, _, 69],
        /// `(list)`.
        ResetPings = [_, _, 70],
        /// `()`: reads the favourites again.
        Load = [_, _, 71],
        /// `()`.
        Save = [_, _, 72],
        /// `(list, name, address)`: 1, 0 if it is there already, or −1.
        Add = [_, _, 73],
        /// `(list, address)`.
        Remove = [_, _, 74],
        /// `(address?, buffer?, size)`: 1 once the status has come. With no buffer it cancels.
        GetStatus = [_, _, 82],
        /// `(list, index)`: −1 until it is known, and 0 for no answer.
        GetServerPing = [_, _, 83],
        /// `(list, index)`.
        IsVisible = [_, _, 84],
        /// `(list, key, descending, index, index)`: −1, 0 or 1, by name, map, players, mode or ping.
        Compare = [_, _, 85],
    }
    /// cgame's copy of the map. Model 0 is the world.
    Collision {
        /// `(path)`.
        LoadMap = [_, 18, _],
        /// `()`: the world included.
        InlineModelCount = [_, 19, _],
        /// `(index)`: its handle.
        InlineModel = [_, 20, _],
        /// `(min, max)`: reshapes the one temporary box, and gives its handle.
        TempBoxModel = [_, 22, _],
        /// `(..)`: as `TempBoxModel`.
        TempCapsuleModel = [_, 82, _],
        /// `(point, model)`.
        PointContents = [_, 23, _],
        /// `(point, model, origin, angles)`.
        PlacedPointContents = [_, 24, _],
        /// `(trace out, start, end, min?, max?, model, mask)`.
        BoxTrace = [_, 25, _],
        /// `(.., origin, angles)`.
        PlacedBoxTrace = [_, 26, _],
        /// `(..)`: as `BoxTrace`.
        CapsuleTrace = [_, 83, _],
        /// `(..)`: as `PlacedBoxTrace`.
        PlacedCapsuleTrace = [_, 84, _],
        /// `(a, b)`.
        InPvs = [_, 88, _],
    }
    /// Assets and drawing. Registering gives 0 on failure.
    Render {
        /// `(config out)`.
        GetGlConfig = [_, 49, 43],
        /// `()`.
        MemoryRemaining = [_, 58, 52],
        /// `()`: draws and shows one screen now, which calls cgame and ui.
        UpdateScreen = [_, 17, 28],
        /// `(path)`.
        LoadWorld = [_, 36, _],
        /// `(name)`.
        RegisterModel = [_, 37, 18],
        /// `(name)`.
        RegisterSkin = [_, 38, 19],
        /// `(name)`.
        RegisterShader = [_, 39, _],
        /// `(name)`.
        RegisterShaderNoMip = [_, 57, 20],
        /// `()`.
        ClearScene = [_, 40, 21],
        /// `(entity)`.
        AddEntity = [_, 41, 22],
        /// `(shader, count, vertices)`.
        AddPoly = [_, 42, 23],
        /// `(shader, count, vertices, polygons)`.
        AddPolys = [_, 87, _],
        /// `(origin, radius, r, g, b)`.
        AddLight = [_, 43, 24],
        /// `(..)`: as `AddLight`.
        AddAdditiveLight = [_, 85, _],
        /// `(view)`.
        RenderScene = [_, 44, 25],
        /// `(rgba?)`.
        SetColor = [_, 45, 26],
        /// `(x, y, w, h, s1, t1, s2, t2, shader)`: in window pixels.
        DrawStretchPic = [_, 46, 27],
        /// `(model, min out, max out)`.
        ModelBounds = [_, 47, 56],
        /// `(orientation out, model, from, to, fraction, tag)`: whether it has the tag.
        LerpTag = [_, 48, 29],
        /// `(point, ambient out, directed out, direction out)`: whether there is a grid.
        LightForPoint = [_, 73, _],
        /// `(count, points, projection, room, points out, room, fragments out)`: how many fragments.
        MarkFragments = [_, 27, _],
        /// `(name, points, font out)`: reads `fonts/fontImage_POINTS.dat`, and writes nothing if there is none.
        RegisterFont = [_, 59, 55],
        /// `(old, new, time offset as text?)`.
        RemapShader = [_, 79, 80],
    }
    /// Effects and music.
    Sound {
        /// `(name, unused)`.
        Register = [_, 34, 31],
        /// `(origin?, entity, channel, sound)`: with no origin it follows the entity.
        Start = [_, 28, _],
        /// `(sound, channel)`.
        StartLocal = [_, 29, 32],
        /// `(lasting ones too)`.
        ClearLoops = [_, 30, _],
        /// `(entity, origin, velocity, sound)`: for this frame.
        AddLoop = [_, 31, _],
        /// `(..)`: as `AddLoop`, until stopped.
        AddLastingLoop = [_, 80, _],
        /// `(entity)`.
        StopLoop = [_, 81, _],
        /// `(entity, origin)`.
        UpdateEntityPosition = [_, 32, _],
        /// `(entity, origin, axes, in water)`.
        SetListener = [_, 33, _],
        /// `(intro?, loop?)`.
        StartMusic = [_, 35, 63],
        /// `()`.
        StopMusic = [_, 69, 62],
    }
    /// The parser of C-like scripts, in which Team Arena's menus are written. A handle is from 1 to 63.
    Script {
        /// `(name and body)`: a macro for every script that is loaded later.
        Define = [204, 64, 57],
        /// `(path)`: a handle, or 0.
        Load = [578, 65, 58],
        /// `(handle)`.
        Free = [579, 66, 59],
        /// `(handle, token out)`: 1, or 0 at the end or at a fault.
        ReadToken = [580, 67, 60],
        /// `(handle, 64 bytes out, line out)`: where the last token stood.
        Locate = [581, 68, 61],
    }
    /// RoQ films. Places are in a window of 640 by 480.
    Film {
        /// `(name, x, y, width, height, flags)`: a handle, or −1.
        Play = [_, 74, 75],
        /// `(handle)`.
        Stop = [_, 75, 76],
        /// `(handle)`: 1 while it plays, 0 while it holds its last picture, and 2 once it has ended.
        Run = [_, 76, 77],
        /// `(handle)`.
        Draw = [_, 77, 78],
        /// `(handle, x, y, width, height)`.
        Place = [_, 78, 79],
    }
    /// What the menus ask of the machine.
    Desktop {
        /// `(buffer, size)`: the clipboard's text, while the player holds the keys for pasting.
        GetClipboard = [_, _, 42],
        /// `(buffer, size)`: always empty.
        GetCdKey = [_, _, 53],
        /// `(key)`: ignored.
        SetCdKey = [_, _, 54],
        /// `(key, checksum?)`: always 1.
        VerifyCdKey = [_, _, 81],
        /// `(status)`: ignored.
        SetPunkBuster = [_, _, 87],
    }
    /// The keyboard and its bindings.
    Keys {
        /// `()`.
        GetCatcher = [_, 61, 40],
        /// `(bits)`: a change releases every key, which calls the old catcher.
        SetCatcher = [_, 62, 41],
        /// `(key)`.
        IsDown = [_, 60, 36],
        /// `(command)`: the lowest key bound to it, or −1.
        FindBinding = [_, 63, _],
        /// `(key, buffer, size)`.
        GetName = [_, _, 33],
        /// `(key, buffer, size)`.
        GetBinding = [_, _, 34],
        /// `(key, command)`.
        SetBinding = [_, _, 35],
        /// `()`.
        GetOverstrike = [_, _, 37],
        /// `(flag)`.
        SetOverstrike = [_, _, 38],
        /// `()`.
        ReleaseAll = [_, _, 39],
    }
    /// Additions to Quake III's ABI. A module that should also run elsewhere finds their numbers by name.
    Extension {
        /// `(buffer, size, key)`: 1 and the call's number as text, or 0 if this module has no such call.
        GetValue = [700, 700, 700],
        /// `(view)`: one that will be rendered, so that its visibility is worked out while entities are added.
        AnnounceView = [_, 701, _],
        /// `(width and height out)`: in pixels. A module that asks is trusted to ask again, and is not restarted when
        /// the window is resized.
        GetWindowSize = [_, 702, 702],
        /// `(name, help)`: for the console's `help`.
        DescribeCvar = [703, 703, 703],
        /// `(name, arguments, help)`: the same for a command, which Tab then completes.
        DescribeCommand = [704, 704, 704],
        /// `(font, metrics out)`.
        GetFontMetrics = [_, 705, 705],
        /// `(x, baseline, font, size, bytes, count)`: in window pixels and the current colour.
        DrawText = [_, 706, 706],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_means_different_calls_to_different_modules() {
        assert_eq!(Syscall::from_number(ModuleKind::Game, 0), Some(System::Print.into()));
        assert_eq!(Syscall::from_number(ModuleKind::Ui, 0), Some(System::Error.into()));
        assert_eq!(Syscall::from(Math::Floor).number(ModuleKind::Game), Some(110));
        assert_eq!(Syscall::from_number(ModuleKind::Cgame, -1), None);
    }

    #[test]
    fn the_game_has_all_of_its_numbers() {
        assert!((0..=45).chain(100..=111).all(|number| Syscall::from_number(ModuleKind::Game, number).is_some()));
    }
}
