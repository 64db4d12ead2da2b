//! The player's name and model.

use temblor_canvas::{Style, parse_color};
use temblor_module::Rect;
use temblor_module::text::{BString, text};

use super::settings;
use crate::catalog::Outfit;
use crate::{Action, Brush, Context, Item, Page, Pick, Scale, Setting};

/// The game keeps no more of a name.
const MAX_NAME: usize = 35;
const DEFAULT_MODEL: &str = "sarge";
/// Their numbers are bits for blue, green and red.
const COLORS: [(&str, &str); 7] =
    [("4", "Red"), ("6", "Yellow"), ("2", "Green"), ("3", "Cyan"), ("1", "Blue"), ("5", "Magenta"), ("7", "White")];

pub(super) fn player(menus: &Context) -> Page {
    let worn = outfit(menus);
    let models = ["model", "headmodel"].map(|cvar| menus.setting(cvar, DEFAULT_MODEL));
    let wear = |outfit: &Outfit| Action::All(models.iter().map(|setting| setting.set_to(outfit.name())).collect());
    let skins = menus.catalog.outfits().iter().filter(|outfit| outfit.model == worn.model);
    let skins =
        skins.map(|outfit| Pick { value: outfit.skin.clone(), label: capitalised(&outfit.skin), action: wear(outfit) });
    let tile = |skins: &[Outfit]| {
        let outfit = skins.iter().find(|&outfit| *outfit == worn).unwrap_or(&skins[0]);
        let tile = Item::tile(capitalised(&outfit.model), wear(outfit)).picture(outfit.icon()).verbatim();
        tile.marked(outfit.model == worn.model).help(format!("Choose it to wear it. It has {} skins.", skins.len()))
    };
    let options = [
        Item::field("Name", name(menus), MAX_NAME)
            .help("What other players see. A caret (^) and a digit from 1 to 7 colour the letters after them."),
        Item::picker("Skin", worn.skin.clone(), skins)
            .verbatim()
            .help("In a team game you wear your team's colour instead."),
        Item::choice("Rail core", rail_core(menus), COLORS).help("The colour of your railgun and of its beam."),
        Item::choice("Rail spiral", menus.setting("color2", "5"), COLORS)
            .help("The colour of the rings around that beam."),
        Item::slider(
            "Handicap",
            menus.setting("handicap", "100"),
            Scale::new(5.0, 100.0, 5.0).shown_as(|health| format!("{health}%")),
        )
        .help("Lowers your health and the damage that you deal, to even out a match."),
        Item::heading("Model"),
    ];
    let (portrait, outfits) = (portrait(menus), menus.catalog.outfits().chunk_by(|a, b| a.model == b.model).map(tile));
    settings(options.into_iter().chain(outfits)).illustrated(move |brush, room| {
        brush.card(room);
        portrait(brush, room)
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

fn name(menus: &Context) -> Setting {
    menus.setting("name", "UnnamedPlayer")
}

fn rail_core(menus: &Context) -> Setting {
    menus.setting("color1", "4")
}

fn outfit(menus: &Context) -> Outfit {
    Outfit::parse(&menus.setting("model", DEFAULT_MODEL).text)
}

fn capitalised(word: &[u8]) -> BString {
    let (first, rest) = word.split_at(word.len().min(1));
    text!(first.to_ascii_uppercase(), rest)
}
