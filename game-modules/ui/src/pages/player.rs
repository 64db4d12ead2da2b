//! The player's name and model.

use temblor_canvas::{Style, faded, parse_color};
use temblor_canvas::{USUAL_MODEL, stand_in_model};
use temblor_module::Rect;
use temblor_module::text::{BString, text};

use super::settings;
use crate::catalog::Outfit;
use crate::{Action, Brush, Context, Item, Page, Pick, Scale, Setting};

/// The game keeps no more of a name.
const MAX_NAME: usize = 35;
/// Their numbers are bits for blue, green and red.
const COLORS: [(&str, &str); 7] =
    [("4", "Red"), ("6", "Yellow"), ("2", "Green"), ("3", "Cyan"), ("1", "Blue"), ("5", "Magenta"), ("7", "White")];

pub(super) fn player(menus: &Context) -> Page {
    let worn = outfit(menus);
    let models = ["model", "headmodel"].map(|cvar| menus.setting(cvar));
    let wear = |outfit: &Outfit| Action::All(models.iter().map(|setting| setting.set_to(outfit.name())).collect());
    let skins = menus.catalog.outfits().iter().filter(|outfit| outfit.model == worn.model);
    let skins =
        skins.map(|outfit| Pick { value: outfit.skin.clone(), label: capitalised(&outfit.skin), action: wear(outfit) });
    let tile = |skins: &[Outfit]| {
        let outfit = skins.iter().find(|&outfit| *outfit == worn).unwrap_or(&skins[0]);
        let tile = Item::tile(capitalised(&outfit.model), wear(outfit)).picture(outfit.icon()).verbatim();
        tile.marked(outfit.model == worn.model).help("Choose it to wear it, and then pick its skin above.")
    };
    let options = [
        Item::field("Name", name(menus), MAX_NAME)
            .help("What other players see. A caret (^) and a digit from 1 to 7 colour the letters after them."),
        Item::picker("Skin", worn.skin.clone(), skins)
            .verbatim()
            .help("In a team game you wear your team's colour instead."),
        Item::choice("Rail core", rail_core(menus), COLORS).help("The colour of your railgun and of its beam."),
        Item::choice("Rail spiral", menus.setting("color2"), COLORS).help("The colour of the rings around that beam."),
        Item::slider(
            "Handicap",
            menus.setting("handicap"),
            Scale::new(5.0, 100.0, 5.0).shown_as(|health| format!("{health}%")),
        )
        .help("Lowers your health and the damage that you deal, to even out a match."),
        Item::heading("Model"),
    ];
    let rail = [rail_core(menus), menus.setting("color2")].map(|color| parse_color(&color.text));
    let (portrait, outfits) = (portrait(menus), menus.catalog.outfits().chunk_by(|a, b| a.model == b.model).map(tile));
    settings(options.into_iter().chain(outfits)).illustrated(move |brush, room| {
        brush.card(room);
        paint_rail(brush, Rect::new(room.x + 16.0, room.y + room.height - 20.0, room.width - 32.0, 12.0), rail);
        portrait(brush, Rect { height: room.height - 18.0, ..room }) + 18.0
    })
}

/// The player's figure, turning a little from side to side over their name.
pub(super) fn portrait(menus: &Context) -> impl Fn(&Brush, Rect) -> f32 + use<> {
    let (outfit, name, color) = (outfit(menus), name(menus).text, parse_color(&rail_core(menus).text));
    move |brush, room| {
        let yaw = -34.0 + 12.0 * ((brush.now % 12_000) as f32 / 12_000.0 * std::f32::consts::TAU).sin();
        brush.figure(Rect { height: room.height - 30.0, ..room }, &outfit, yaw, color);
        let style = Style::new(17.0).bold().centered().elided(room.width - 16.0);
        brush.canvas.text(room.x + room.width / 2.0, room.y + room.height - 18.0, style, &name);
        room.height
    }
}

/// A rail's core, with the rings of its spiral seen from the side.
fn paint_rail(brush: &Brush, place: Rect, colors: [[u8; 4]; 2]) {
    let [core, spiral] = colors.map(|color| color.map(|part| f32::from(part) / 255.0));
    for x in (0..place.width as u16).step_by(9).map(f32::from) {
        brush.canvas.fill(Rect { x: place.x + x, width: 1.5, ..place }, faded(spiral, x / place.width));
    }
    brush.canvas.blend_across(
        Rect { y: place.y + place.height / 2.0 - 1.5, height: 3.0, ..place },
        faded(core, 0.0),
        core,
    );
}

fn name(menus: &Context) -> Setting {
    menus.setting("name")
}

fn rail_core(menus: &Context) -> Setting {
    menus.setting("color1")
}

fn outfit(menus: &Context) -> Outfit {
    let chosen = Outfit::parse(&menus.setting("model").text);
    if chosen.model == USUAL_MODEL { Outfit { model: stand_in_model(&menus.host).into(), ..chosen } } else { chosen }
}

fn capitalised(word: &[u8]) -> BString {
    let (first, rest) = word.split_at(word.len().min(1));
    text!(first.to_ascii_uppercase(), rest)
}
