//! Sound, the HUD and the view.

use temblor_canvas::parse_color;
use temblor_module::Rect;

use super::{diagrams, quick_match, settings};
use crate::{Context, Item, Page, Scale};

const COLORS: [(&str, &str); 7] = [
    ("white", "White"),
    ("yellow", "Yellow"),
    ("green", "Green"),
    ("cyan", "Cyan"),
    ("blue", "Blue"),
    ("magenta", "Magenta"),
    ("red", "Red"),
];

pub(super) fn sound(menus: &Context) -> Page {
    let volume = menus.setting("s_volume");
    settings([
        Item::slider("Volume", volume.clone(), Scale::SHARE).help("The loudness of everything."),
        Item::slider("Music", menus.setting("s_musicvolume"), Scale::SHARE)
            .help("Many maps have a track of their own."),
        Item::toggle("Doppler effect", menus.setting("s_doppler")).help("A rocket's note drops as it flies past you."),
    ])
    .illustrated(move |brush, room| diagrams::wave(brush, room, volume.float()))
}

pub(super) fn hud(menus: &Context) -> Page {
    let toggle = |label, cvar, default, help| Item::toggle(label, menus.setting_or(cvar, default)).help(help);
    let (shape, backdrop) = (menus.setting_or("cg_drawCrosshair", "1"), quick_match::chosen_picture(menus));
    let (size, color) = (menus.setting_or("cg_crosshairSize", "24"), menus.setting_or("cg_crosshairColor", "white"));
    let names = ["None", "Cross", "Dot", "Plus"]
        .map(String::from)
        .into_iter()
        .chain((1..=10).map(|number| format!("Classic {number}")));
    settings([
        Item::choice("Crosshair", shape.clone(), (0..).map(|number: i32| number.to_string()).zip(names))
            .help("The first three are drawn to the pixel. The classic ones are OpenArena's."),
        Item::slider("Crosshair size", size.clone(), Scale::new(8.0, 96.0, 2.0))
            .enabled(shape.int() > 0)
            .help("The picture shows it as a HUD of full size does."),
        Item::choice("Crosshair colour", color.clone(), COLORS)
            .enabled(shape.int() > 0)
            .help("It flashes red when you hit."),
        toggle("Names", "cg_drawCrosshairNames", "1", "Names the player under the crosshair."),
        Item::heading("Around the edges"),
        Item::slider("HUD size", menus.setting_or("cg_hudScale", "1"), Scale::new(0.5, 1.0, 0.05).in_percent())
            .help("A smaller HUD leaves more to see."),
        toggle("Status", "cg_drawStatus", "1", "Your health, armour and weapons."),
        toggle("Clock", "cg_drawTimer", "1", "The time of the match."),
        toggle("Team-mates", "cg_drawTeamOverlay", "1", "Their health, their weapons and where they are."),
        toggle("Attacker", "cg_drawAttacker", "1", "The player who last hurt you."),
        toggle("Frame rate", "cg_drawFPS", "0", "Frames in each second."),
        toggle("Lagometer", "cg_lagometer", "0", "A graph of ping, lost snapshots and late frames."),
    ])
    .illustrated(move |brush, room| {
        let place = Rect { height: 0.75 * room.width, ..room };
        let middle = [place.x + place.width / 2.0, place.y + place.height / 2.0];
        // The menus' units may be smaller than the HUD's.
        let [width, height] = brush.canvas.pixels.map(|side| side as f32);
        let size = size.float().clamp(8.0, 96.0) * (width / 640.0).min(height / 480.0) / brush.canvas.scale;
        brush.picture(place, &backdrop, 0.7);
        brush.canvas.crosshair(middle, shape.int(), size, parse_color(&color.text).map(|part| f32::from(part) / 255.0));
        place.height
    })
}

pub(super) fn game(menus: &Context) -> Page {
    let toggle = |label, cvar, default, help| Item::toggle(label, menus.setting_or(cvar, default)).help(help);
    let degrees = |min, max, step| Scale::new(min, max, step).shown_as(|degrees| format!("{degrees}°"));
    let (fov, zoom) = (menus.setting_or("cg_fov", "90"), menus.setting_or("cg_zoomfov", "22.5"));
    let bright = menus.setting_or("cg_brightEnemies", "0");
    let outfits = menus.catalog.outfits().iter().map(|outfit| (outfit.name(), outfit.name()));
    settings([
        Item::slider("Field of view", fov.clone(), degrees(60.0, 140.0, 1.0))
            .help("Across a 4:3 window. A wider one sees more."),
        Item::slider("Zoomed view", zoom.clone(), degrees(10.0, 80.0, 2.5)).help("The field of view while you zoom."),
        Item::slider("Bobbing", menus.setting_or("cg_bob", "1"), Scale::new(0.0, 2.0, 0.1).in_percent())
            .help("How much the view and the weapon sway as you run."),
        Item::slider("Damage kick", menus.setting_or("cg_kickScale", "1"), Scale::SHARE)
            .help("How hard a hit knocks the view."),
        toggle("Show weapon", "cg_drawGun", "1", "The one in your hands."),
        toggle("Switch on pick-up", "cg_autoswitch", "1", "You change to a weapon when you first pick it up."),
        Item::heading("Other players"),
        Item::choice(
            "Enemy model",
            menus.setting_or("cg_enemyModel", ""),
            [("".into(), "Their own".into())].into_iter().chain(outfits),
        )
        .help("Shows every enemy with the same model."),
        Item::toggle("Bright enemies", bright.clone()).help("They are one bright colour, whatever the light."),
        Item::choice("Enemy colour", menus.setting_or("cg_enemyColor", "green"), COLORS)
            .enabled(bright.int() != 0)
            .help("The colour of bright enemies."),
        toggle("Mark team-mates", "cg_drawFriend", "1", "A marker floats over their heads."),
        Item::heading("Effects"),
        Item::choice("Shadows", menus.setting_or("cg_shadows", "1"), [("0", "None"), ("1", "Blobs"), ("3", "Shaped")])
            .help("Under players."),
        toggle("Marks", "cg_marks", "1", "Shots leave holes and scorches."),
        toggle("Blood", "com_blood", "1", "Without it, bodies also stay whole."),
        toggle("Simple items", "cg_simpleItems", "0", "Items are flat icons instead of models."),
        toggle("Rising scores", "cg_scorePlums", "1", "Your points rise from where you earned them."),
    ])
    .illustrated(move |brush, room| diagrams::views(brush, room, [fov.float(), zoom.float()]))
}
