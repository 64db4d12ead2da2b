//! Getting the level's navigation: from its `.aas` file, from the cache, or by a survey that is spread over frames.

use temblor_bots::{Atlas, Field, Navigation, NavigationError, Survey};
use temblor_module::abi::{Contents, EntityId};
use temblor_module::text::command::Args;
use temblor_module::text::{BString, number, text};
use temblor_rules::mask;
use temblor_rules::movement::{Physics, Setup};

use crate::admin::Outcome;
use crate::players::Surroundings;
use crate::{Game, Mod};

/// The traces that a frame of play spends on a survey, and the areas that it finds routes through afterwards.
pub(super) const EFFORT_IN_PLAY: u32 = 10_000;
/// The same for `prepare`, which no frame waits for. A call into a module may take three seconds.
const EFFORT_WHEN_ASKED: u32 = 40_000;
/// While this is 1, a host that simulates runs `prepare` instead of a frame.
pub(super) const PREPARING: &str = "g_preparing";
/// Milliseconds between reports of progress.
const REPORT_INTERVAL: i32 = 1000;

#[derive(Default)]
pub(super) enum Learning {
    /// No bot has needed it yet.
    #[default]
    NotBegun,
    Surveying(Box<Survey>),
    Known(Box<Atlas>),
}

impl Learning {
    pub(super) fn atlas(&mut self) -> Option<&mut Atlas> {
        if let Self::Known(atlas) = self { Some(&mut **atlas).filter(|atlas| atlas.is_ready()) } else { None }
    }
}

impl<M: Mod> Game<M> {
    pub(crate) fn prepare(&mut self, _: &Args) -> Outcome {
        self.learn(EFFORT_WHEN_ASKED);
        Ok(())
    }

    /// Takes the navigation a step further, unless it is ready.
    pub(super) fn learn(&mut self, effort: u32) {
        if self.bots.learning.atlas().is_some() {
            return;
        }
        self.bots.learning = match std::mem::take(&mut self.bots.learning) {
            Learning::NotBegun => self.begin_learning(),
            Learning::Surveying(survey) => self.go_on_surveying(survey, effort),
            Learning::Known(mut atlas) => {
                if atlas.study(4 * effort) {
                    self.host.set_cvar(PREPARING, "0");
                }
                Learning::Known(atlas)
            }
        };
    }

    fn begin_learning(&mut self) -> Learning {
        let checksum = number::int(self.host.cvar("sv_mapChecksum"));
        let aas = text!("maps/", self.host.cvar("mapname"), ".aas");
        match self
            .host
            .read_file(&aas)
            .filter(|_| self.settings.use_aas.is_on())
            .map(|file| Navigation::from_aas(&file, checksum))
        {
            Some(Ok(navigation)) => return self.take_navigation(navigation),
            Some(Err(error)) => {
                self.host.print(text!("^3", aas, ": ", error.to_string(), ", so the bots survey the map themselves.\n"))
            }
            None => {}
        }
        let items: Vec<_> = self.bots.items.iter().map(|item| item.origin).collect();
        let [gravity, speed] = [&self.settings.gravity, &self.settings.speed].map(|cvar| cvar.int());
        let survey = Survey::new(checksum, &self.bots.features, &items, gravity, speed);
        let cache = self.cache_file(&survey);
        match self.host.read_file(&cache).map(|file| Navigation::from_cache(&file, survey.key())) {
            Some(Ok(navigation)) => return self.take_navigation(navigation),
            None | Some(Err(NavigationError::Version(_))) => {}
            Some(Err(error)) => self.host.print(text!("^3", cache, ": ", error.to_string(), ", so it is made anew.\n")),
        }
        Learning::Surveying(survey.into())
    }

    fn go_on_surveying(&mut self, mut survey: Box<Survey>, effort: u32) -> Learning {
        let result = self.with_movers_at_rest(|game| game.with_field(|field| survey.advance(field, effort)));
        let Some(navigation) = result else {
            if self.state.now >= self.bots.next_report {
                self.bots.next_report = self.state.now + REPORT_INTERVAL;
                let (explored, found) = survey.progress();
                let notice = format!("The bots are learning this map\n{explored} of {found} places so far");
                self.state
                    .clients
                    .matching(|client| !client.is_bot)
                    .into_iter()
                    .for_each(|id| self.show_notice(id, &notice));
            }
            return Learning::Surveying(survey);
        };
        let ((areas, reaches), cache) = (navigation.size(), self.cache_file(&survey));
        self.host.print(format!("The bots have surveyed {areas} areas and {reaches} ways between them.\n"));
        match self.host.create_file(&cache) {
            Some(mut file) => file.write(navigation.to_cache(survey.key())),
            None => self.host.print(text!("^3Cannot write ", cache, ", so they will have to do it again next time.\n")),
        }
        self.take_navigation(navigation)
    }

    fn take_navigation(&mut self, navigation: Navigation) -> Learning {
        let atlas =
            self.with_movers_at_rest(|game| game.with_field(|field| Atlas::new(navigation, field, &game.bots.items)));
        if atlas.is_ready() {
            self.host.set_cvar(PREPARING, "0");
        }
        Learning::Known(atlas.into())
    }

    /// Modes and settings change what a survey finds, so each has a file of its own.
    fn cache_file(&self, survey: &Survey) -> BString {
        text!("navigation/", self.host.cvar("mapname").to_ascii_lowercase(), format!("-{:08x}.nav", survey.key()))
    }

    fn with_field<T>(&self, work: impl FnOnce(&Field) -> T) -> T {
        let mask = mask::PLAYER | Contents::BOT_CLIP;
        work(&Field {
            terrain: &Surroundings { entities: &self.entities, player: EntityId::NONE },
            features: &self.bots.features,
            setup: Setup {
                physics: Physics { profile: self.settings.movement().profile, ..Physics::default() },
                tables: &self.tables,
                mask,
                melee_hit: false,
            },
        })
    }
}
