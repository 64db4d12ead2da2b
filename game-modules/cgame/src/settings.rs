//! cgame's cvars.

use temblor_module::abi::CvarFlags;

const SAVED: CvarFlags = CvarFlags::ARCHIVE;
const UNSAVED: CvarFlags = CvarFlags::empty();

temblor_module::cvars! {
    /// The cvars that cgame reads.
    pub struct Settings {
        /// Degrees across a 4:3 window. A wider one sees more.
        fov: "cg_fov" = "90", SAVED;
        /// The same while zoomed.
        zoom_fov: "cg_zoomfov" = "30", SAVED;
        /// How much the view sways with each step.
        bob: "cg_bob" = "1", SAVED;
        /// Whether the weapon in hand is shown.
        draw_gun: "cg_drawGun" = "1", SAVED;
        /// Whether the HUD is shown.
        draw_hud: "cg_draw2D" = "1", SAVED;
        /// Whether the crosshair is shown.
        draw_crosshair: "cg_drawCrosshair" = "1", SAVED;
        /// Whether the frame rate is shown.
        draw_fps: "cg_drawFPS" = "0", SAVED;
        /// Whether shots leave marks.
        marks: "cg_marks" = "1", SAVED;
        /// Whether players have shadows.
        shadows: "cg_shadows" = "1", SAVED;
        /// Whether there is blood.
        blood: "com_blood" = "1", SAVED;
        /// Whether a new weapon is taken in hand.
        auto_switch: "cg_autoswitch" = "1", SAVED;
        /// Whether the view is from behind the player.
        third_person: "cg_thirdPerson" = "0", UNSAVED;
        /// Whether an item is taken before the server agrees.
        predict_items: "cg_predictItems" = "1", SAVED | CvarFlags::USER_INFO;
        /// Whether the player waits for the server to move.
        no_predict: "cg_nopredict" = "0", UNSAVED;
        /// Whether mispredictions are printed.
        show_miss: "cg_showmiss" = "0", UNSAVED;
        /// The server's.
        synchronous: "g_synchronousClients" = "0", CvarFlags::SYSTEM_INFO;
        /// The server's.
        pmove_float: "pmove_float" = "1", CvarFlags::SYSTEM_INFO;
        /// The server's.
        pmove_fixed: "pmove_fixed" = "0", CvarFlags::SYSTEM_INFO;
        /// The server's.
        pmove_msec: "pmove_msec" = "11", CvarFlags::SYSTEM_INFO;
    }
}
