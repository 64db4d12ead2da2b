//! cgame's cvars.

use temblor_module::abi::CvarFlags;

const SAVED: CvarFlags = CvarFlags::ARCHIVE;
const UNSAVED: CvarFlags = CvarFlags::empty();

temblor_module::cvars! {
    /// The cvars that cgame reads.
    pub struct Settings {
        /// Degrees of view across a 4:3 window, from 1 to 160; a wider window sees more.
        fov: "cg_fov" = "90", SAVED;
        /// Degrees of view while zoomed, from 1 to 160.
        zoom_fov: "cg_zoomfov" = "22.5", SAVED;
        /// How much the view and the weapon sway as you run, from 0 to 2.
        bob: "cg_bob" = "1", SAVED;
        /// How hard damage knocks the view, from 0 to 1.
        kick: "cg_kickScale" = "1", SAVED;
        /// Whether the view is from behind you.
        third_person: "cg_thirdPerson" = "0", UNSAVED;
        /// How far behind you the third-person view is.
        third_person_range: "cg_thirdPersonRange" = "100", SAVED;
        /// Degrees by which the third-person view is swung around you.
        third_person_angle: "cg_thirdPersonAngle" = "0", UNSAVED;
        /// Whether a demo is seen from a camera that you fly; freecam switches it.
        free_camera: "cg_freeCamera" = "0", UNSAVED;
        /// Where that camera is, as X Y Z PITCH YAW. Setting it moves the camera.
        free_camera_at: "cg_freeCameraAt" = "", UNSAVED;
        /// Units a second at which it flies.
        free_camera_speed: "cg_freeCameraSpeed" = "500", SAVED;
        /// Whether the weapon in your hands is shown.
        draw_gun: "cg_drawGun" = "1", SAVED;
        /// How far forward that weapon is moved.
        gun_x: "cg_gunX" = "0", SAVED;
        /// How far left that weapon is moved.
        gun_y: "cg_gunY" = "0", SAVED;
        /// How far up that weapon is moved.
        gun_z: "cg_gunZ" = "0", SAVED;
        /// Whether you change to a weapon when you first pick it up.
        auto_switch: "cg_autoswitch" = "1", SAVED;

        /// Whether everyone else is shown with your model.
        force_model: "cg_forceModel" = "0", SAVED;
        /// The model that all enemies are shown with, as MODEL or MODEL/SKIN; empty for their own.
        enemy_model: "cg_enemyModel" = "", SAVED;
        /// The model that all team-mates are shown with, as MODEL or MODEL/SKIN; empty for their own.
        team_model: "cg_teamModel" = "", SAVED;
        /// Whether living enemies are one bright colour, whatever the light.
        bright_enemies: "cg_brightEnemies" = "0", SAVED;
        /// The colour of bright enemies: a name such as green, a number from 1 to 7, or RRGGBB.
        enemy_color: "cg_enemyColor" = "green", SAVED;
        /// Whether a marker floats over team-mates.
        draw_friend: "cg_drawFriend" = "1", SAVED;
        /// Players' shadows: 0 none, 1 a blob, 3 their own shape.
        shadows: "cg_shadows" = "1", SAVED;
        /// Whether shots leave marks.
        marks: "cg_marks" = "1", SAVED;
        /// Whether there is blood.
        blood: "com_blood" = "1", SAVED;
        /// Whether bodies burst into pieces.
        gibs: "cg_gibs" = "1", SAVED;
        /// Milliseconds for which spent cartridges lie around; 0 for none.
        brass_time: "cg_brassTime" = "2500", SAVED;
        /// Milliseconds for which a rail's trail shows.
        rail_time: "cg_railTrailTime" = "600", SAVED;
        /// Whether rockets and grenades fly without smoke.
        no_trails: "cg_noProjectileTrail" = "0", SAVED;
        /// Whether items are flat icons instead of models.
        simple_items: "cg_simpleItems" = "0", SAVED;
        /// Whether the points that you score rise from where you earned them.
        score_plums: "cg_scorePlums" = "1", SAVED;

        /// Whether the HUD is shown.
        draw_hud: "cg_draw2D" = "1", SAVED;
        /// The size of the HUD, from 0.5 to 1.
        hud_scale: "cg_hudScale" = "1", SAVED;
        /// Whether health, armour and weapons are shown.
        draw_status: "cg_drawStatus" = "1", SAVED;
        /// The crosshair: 0 none, 1 a cross, 2 a dot, 3 a plus, and 4 to 13 OpenArena's ten.
        draw_crosshair: "cg_drawCrosshair" = "1", SAVED;
        /// The size of the crosshair, from 8 to 96.
        crosshair_size: "cg_crosshairSize" = "24", SAVED;
        /// The colour of the crosshair: a name such as white, a number from 1 to 7, or RRGGBB.
        crosshair_color: "cg_crosshairColor" = "white", SAVED;
        /// Whether the player under the crosshair is named.
        draw_names: "cg_drawCrosshairNames" = "1", SAVED;
        /// Whether the player who last hurt you is shown.
        draw_attacker: "cg_drawAttacker" = "1", SAVED;
        /// Whether the match's clock is shown.
        draw_timer: "cg_drawTimer" = "1", SAVED;
        /// Whether your team-mates' health, weapons and places are shown.
        draw_team: "cg_drawTeamOverlay" = "1", SAVED;
        /// Follows cg_drawTeamOverlay, so that the server sends those only while they are shown.
        team_reports: "teamoverlay" = "1", CvarFlags::ROM | CvarFlags::USER_INFO;
        /// Whether only your team's chat is shown and heard.
        team_chat_only: "cg_teamChatsOnly" = "0", SAVED;
        /// Whether the frame rate is shown.
        draw_fps: "cg_drawFPS" = "0", SAVED;
        /// Whether a graph of ping, lost snapshots and late frames is shown.
        lagometer: "cg_lagometer" = "0", SAVED;

        /// Whether an item is taken before the server agrees.
        predict_items: "cg_predictItems" = "1", SAVED | CvarFlags::USER_INFO;
        /// Whether your instant shots are judged by what you saw, and drawn at once, on servers that allow it.
        delag: "cg_delag" = "1", SAVED | CvarFlags::USER_INFO;
        /// Whether you wait for the server before you move.
        no_predict: "cg_nopredict" = "0", UNSAVED;
        /// Whether each error of prediction is printed.
        show_miss: "cg_showmiss" = "0", UNSAVED;
        /// Milliseconds over which an error of prediction is smoothed away.
        error_decay: "cg_errorDecay" = "100", UNSAVED;
        /// Whether players move only with the server's frames, with no prediction.
        synchronous: "g_synchronousClients" = "0", CvarFlags::SYSTEM_INFO;
        /// Whether velocity keeps its fractions, so that the frame rate does not change a jump.
        pmove_float: "pmove_float" = "1", CvarFlags::SYSTEM_INFO;
        /// Whether movement runs in steps of pmove_msec.
        pmove_fixed: "pmove_fixed" = "0", CvarFlags::SYSTEM_INFO;
        /// Milliseconds in a step of movement with pmove_fixed, from 8 to 33.
        pmove_msec: "pmove_msec" = "11", CvarFlags::SYSTEM_INFO;
    }
}
