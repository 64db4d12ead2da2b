//! Loading a level, and all that will be seen or heard in it, so that nothing loads in a fight.

use temblor_module::text::text;
use temblor_rules::wire::{Team, config};
use temblor_rules::{Item, ItemKind};

use crate::hud::{FLAG_ICONS, LoadingScreen};
use crate::level::InlineModel;
use crate::media::{model, picture, shader, sound};
use crate::teleporters::Teleporters;
use crate::{Cgame, Mod, announcer, events, scene};

/// OpenArena recorded demos under Quake III's version before it had one of its own.
const OLD_DEMO_VERSION: &str = "baseq3-1";

/// What the loading screen calls a step, the share of the time that has gone before it, and what it does.
type Step<M> = (&'static str, f32, fn(&mut Cgame<M>));

impl<M: Mod> Cgame<M> {
    const STEPS: [Step<M>; 5] = [
        ("Map", 0.05, Self::load_map),
        ("Sounds", 0.5, Self::load_sounds),
        ("Effects", 0.6, Self::load_effects),
        ("Weapons and items", 0.7, Self::load_items),
        ("Players", 0.85, Self::load_players),
    ];

    pub(crate) fn load_level(&mut self) {
        let version = self.level.string(config::GAME_VERSION);
        if version != config::VERSION.as_bytes() && !(self.is_demo && version == OLD_DEMO_VERSION.as_bytes()) {
            let source = if self.is_demo { "demo" } else { "server" };
            self.host.abort(text!(
                "The ",
                source,
                "'s game is \"",
                version,
                "\", and this client plays ",
                config::VERSION,
                "."
            ));
        }
        let screen = LoadingScreen::new(&self.host, self.ink, &self.level);
        for (name, progress, step) in Self::STEPS {
            let screen = screen.clone();
            self.host.show_loading_screen(move |host| screen.draw(host, progress, name));
            step(self);
        }
        [config::MUSIC, config::REMAPS].into_iter().for_each(|index| self.level.apply(&self.host, index));
        self.hud.loading = Some(screen);
    }

    pub(crate) fn draw_waiting_screen(&self) {
        if let Some(screen) = &self.hud.loading {
            screen.draw(&self.host, 1.0, if self.is_demo { "Starting the demo" } else { "Waiting for the server" });
        }
    }

    fn load_map(&mut self) {
        let (host, path) = (&self.host, text!("maps/", self.level.server_info.get("mapname"), ".bsp"));
        host.load_collision_map(&path);
        host.load_world(&path);
        let inline_model = |index| {
            let model = host.register_model(text!("*", index));
            let bounds = model.map(|model| host.model_bounds(model)).filter(|bounds| bounds.min != bounds.max);
            InlineModel { model, bounds }
        };
        self.level.inline_models = (1..host.inline_model_count()).map(inline_model).collect();
        self.prediction.teleporters = Teleporters::parse(std::iter::from_fn(|| host.entity_token()));
        (config::MODELS..config::SOUNDS).for_each(|index| self.level.apply(host, index));
    }

    fn load_sounds(&mut self) {
        for name in [sound::ALL, announcer::call::ALL].concat().into_iter().chain(events::sounds()) {
            self.media.sound(name);
        }
        (config::SOUNDS..config::PLAYERS).for_each(|index| self.level.apply(&self.host, index));
    }

    fn load_effects(&mut self) {
        for name in shader::ALL.iter().chain(&scene::DIGITS) {
            self.media.shader(name);
        }
        for name in model::ALL.iter().chain(&scene::GIBS) {
            self.media.model(name);
        }
        for name in picture::ALL {
            self.media.picture(name);
        }
    }

    fn load_items(&mut self) {
        let in_level = self.level.string(config::ITEMS);
        for (_, item) in self.tables.numbered_items().filter(|(id, _)| in_level.get(id.0 as usize) == Some(&b'1')) {
            self.load_item(item);
        }
        if self.level.game_type.counts_captures() {
            for (name, _) in Team::ALL.iter().flat_map(|&team| scene::base_parts(self.level.game_type, team)) {
                self.media.model(name);
            }
            for name in FLAG_ICONS.as_flattened() {
                self.media.icon(name);
            }
        }
    }

    fn load_item(&self, item: &Item) {
        for name in item.models {
            self.media.model(name);
        }
        self.media.icon(item.icon);
        self.media.sound(item.sound);
        if let ItemKind::Weapon(weapon) = item.kind {
            self.gun_models(weapon);
            self.look(weapon).preload(&self.media);
        }
    }

    fn load_players(&mut self) {
        (config::PLAYERS..config::LOCATIONS).for_each(|index| self.level.apply(&self.host, index));
        self.player.client_num = self.level.own.number();
        self.dress_players();
    }
}
