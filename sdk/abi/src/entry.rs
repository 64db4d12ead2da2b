//! The commands that the host passes to a module's `vmMain`.

use crate::macros::closed_enum;

/// The versions that a ui may answer to [`Ui::GetApiVersion`], newest first.
pub const UI_API_VERSIONS: [i32; 2] = [6, 4];

closed_enum! {
    /// Calls into the game.
    Game {
        /// `(level time, seed, restart)`, once for each instance.
        Init = 0,
        /// `(restart)`, the last call.
        Shutdown = 1,
        /// `(client, first time, is bot)`; answers 0 to accept, or the address of the refusal.
        ClientConnect = 2,
        /// `(client)`, when it has loaded the level.
        ClientBegin = 3,
        /// `(client)`.
        ClientUserinfoChanged = 4,
        /// `(client)`, also from inside a syscall that drops one.
        ClientDisconnect = 5,
        /// `(client)`, with the command current.
        ClientCommand = 6,
        /// `(client)`, for each new user command.
        ClientThink = 7,
        /// `(level time)`.
        RunFrame = 8,
        /// Answers whether it took the current command.
        ConsoleCommand = 9,
        /// `(time)`, only for a host with botlib.
        BotFrame = 10,
    }
}

closed_enum! {
    /// Calls into cgame.
    Cgame {
        /// `(latest message, last executed server command, client)`.
        Init = 0,
        /// The last call.
        Shutdown = 1,
        /// Answers whether it took the current command.
        ConsoleCommand = 2,
        /// `(server time, stereo, demo)`, also from inside its own `Init`.
        DrawActiveFrame = 3,
        /// Answers a client or −1.
        CrosshairPlayer = 4,
        /// Answers a client or −1.
        LastAttacker = 5,
        /// `(key, down)`.
        KeyEvent = 6,
        /// `(dx, dy)`.
        MouseEvent = 7,
        /// `(0)`: Escape took its key catcher away.
        EventHandling = 8,
    }
}

closed_enum! {
    /// Calls into the ui.
    Ui {
        /// Answers one of [`UI_API_VERSIONS`].
        GetApiVersion = 0,
        /// `(a level is loading)`.
        Init = 1,
        /// The last call.
        Shutdown = 2,
        /// `(key, down)`.
        KeyEvent = 3,
        /// `(dx, dy)`.
        MouseEvent = 4,
        /// `(real time)`: draw.
        Refresh = 5,
        /// Answers whether the menu hides the game.
        IsFullscreen = 6,
        /// `(menu)`.
        SetActiveMenu = 7,
        /// `(real time)`; answers whether it took the current command.
        ConsoleCommand = 8,
        /// `(overlay)`.
        DrawConnectScreen = 9,
        /// Never called.
        HasUniqueCdKey = 10,
    }
}

closed_enum! {
    /// The menus that the host can ask for.
    Menu {
        /// Close every menu.
        None = 0,
        /// The main menu.
        Main = 1,
        /// The menu over a running match.
        InGame = 2,
    }
}
