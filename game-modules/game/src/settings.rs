//! The game's cvars. Their comments are their help in the console.

use temblor_module::Cvar;
use temblor_module::abi::CvarFlags;
use temblor_module::game::Host;
use temblor_rules::movement;
use temblor_rules::wire::DmFlags;

const PRIVATE: CvarFlags = CvarFlags::empty();
const SAVED: CvarFlags = CvarFlags::ARCHIVE;
const PUBLIC: CvarFlags = CvarFlags::SERVER_INFO;
const PREDICTED: CvarFlags = CvarFlags::SYSTEM_INFO;
const NEXT_LEVEL: CvarFlags = CvarFlags::LATCH;

temblor_module::cvars! {
    /// The cvars that the game reads.
    pub struct Settings {
        /// The frags that end a match; 0 for no limit.
        frag_limit: "fraglimit" = "20", PUBLIC | SAVED;
        /// The captures, or rounds of elimination, that end a match; 0 for no limit.
        capture_limit: "capturelimit" = "8", PUBLIC | SAVED;
        /// The minutes that end a match; 0 for no limit.
        time_limit: "timelimit" = "0", PUBLIC | SAVED;
        /// 1 gives everyone a railgun that kills at once, and removes the items; 2 adds the gauntlet.
        instagib: "g_instantgib" = "0", PUBLIC | NEXT_LEVEL;
        /// Gives everyone a rocket launcher alone, and removes the items.
        all_rockets: "g_rockets" = "0", PUBLIC | NEXT_LEVEL;
        /// Puts the map's runes in play: scout, guard, doubler and ammo regeneration.
        runes: "g_runes" = "0", NEXT_LEVEL;
        /// Maps to play in turn, parted by spaces; if empty, a match ends by running nextmap.
        rotation: "g_mapRotation" = "", PRIVATE;

        /// Begins each match with a warm-up, as a tournament always does.
        do_warm_up: "g_doWarmup" = "0", PUBLIC;
        /// The seconds of warm-up that are left once there are enough players.
        warm_up: "g_warmup" = "20", PRIVATE;
        /// Begins each match with a warm-up that lasts until every player has said ready.
        ready_up: "g_readyUp" = "0", PUBLIC;

        /// How many may play at once while the others queue; 0 for all.
        seats: "g_maxGameClients" = "0", PUBLIC;
        /// Lets team-mates hurt each other.
        friendly_fire: "g_friendlyFire" = "0", SAVED;
        /// Puts newcomers on a team, instead of among the spectators.
        auto_join: "g_teamAutoJoin" = "0", SAVED;
        /// Refuses a change of team that would leave it two players ahead.
        force_balance: "g_teamForceBalance" = "0", SAVED;

        /// Lets players call votes.
        allow_vote: "g_allowVote" = "1", PUBLIC;
        /// What players may vote on, each name between slashes.
        vote_names: "g_voteNames" = "/map_restart/nextmap/map/g_gametype/kick/clientkick/g_doWarmup/timelimit/fraglimit/capturelimit/shuffle/", PRIVATE;
        /// How many votes a player may call in one match; 0 for no limit.
        max_votes: "g_maxVotes" = "3", PRIVATE;

        /// A sum of: 8 no fall damage, 16 fixed field of view, 32 no footsteps, 64 instant weapon change, 128 no strafe gain, 256 total invisibility, 512 light voting, 1024 no self damage.
        dm_flags: "dmflags" = "0", PUBLIC;
        /// Running speed, in units a second.
        speed: "g_speed" = "320", PRIVATE;
        /// The pull on players, which each map sets anew.
        gravity: "g_gravity" = "800", PRIVATE;
        /// How hard damage pushes.
        knockback: "g_knockback" = "1000", PRIVATE;
        /// What quad damage multiplies by.
        quad_factor: "g_quadfactor" = "3", PRIVATE;
        /// Seconds until a weapon is back.
        weapon_respawn: "g_weaponrespawn" = "5", PRIVATE;
        /// Seconds until a weapon is back in team deathmatch.
        weapon_team_respawn: "g_weaponTeamRespawn" = "30", PRIVATE;
        /// Seconds that a player may stay dead; 0 for ever.
        force_respawn: "g_forcerespawn" = "20", PRIVATE;
        /// Milliseconds after spawning in which weapons do a player no harm, unless that player fires.
        spawn_protection: "g_spawnprotect" = "500", PRIVATE;
        /// Makes it a frag to knock someone into lava or a pit.
        award_pushing: "g_awardpushing" = "1", PRIVATE;
        /// Milliseconds for which a proximity mine waits.
        mine_timeout: "g_proxMineTimeout" = "20000", PRIVATE;
        /// Tests bullets, pellets, lightning and rails against players as the shooter saw them.
        delag: "g_delagHitscan" = "1", PUBLIC;
        /// Keeps a player moving on others' screens through a short loss of packets.
        smooth_clients: "g_smoothClients" = "1", PRIVATE;
        /// Shows blood, and lets bodies burst.
        blood: "com_blood" = "1", SAVED;

        /// The seconds that a round of elimination may last; 0 for no limit.
        round_time: "elimination_roundtime" = "120", PUBLIC;
        /// The seconds between rounds of elimination.
        round_pause: "elimination_warmup" = "7", PRIVATE;
        /// How many of the seconds between rounds are spent in the new bodies.
        round_preparation: "elimination_activewarmup" = "5", PRIVATE;
        /// Lets one's own splash, and falling, hurt in elimination.
        round_self_damage: "elimination_selfdamage" = "0", PRIVATE;
        /// Lets the eliminated see only through their team-mates' eyes.
        round_locked_view: "elimination_lockspectator" = "0", PRIVATE;
        /// The health that a round of elimination starts with.
        round_health: "elimination_startHealth" = "200", PRIVATE;
        /// The armour that a round of elimination starts with.
        round_armor: "elimination_startArmor" = "150", PRIVATE;
        /// The bullets that a round of elimination starts with; 0 for no machinegun.
        round_machinegun: "elimination_machinegun" = "500", PRIVATE;
        /// The shells that a round of elimination starts with; 0 for no shotgun.
        round_shotgun: "elimination_shotgun" = "500", PRIVATE;
        /// The grenades that a round of elimination starts with; 0 for no launcher.
        round_grenades: "elimination_grenade" = "100", PRIVATE;
        /// The rockets that a round of elimination starts with; 0 for no launcher.
        round_rockets: "elimination_rocket" = "50", PRIVATE;
        /// The lightning that a round of elimination starts with; 0 for no gun.
        round_lightning: "elimination_lightning" = "300", PRIVATE;
        /// The slugs that a round of elimination starts with; 0 for no railgun.
        round_railgun: "elimination_railgun" = "20", PRIVATE;
        /// The cells that a round of elimination starts with; 0 for no plasma gun.
        round_plasma: "elimination_plasmagun" = "200", PRIVATE;
        /// The BFG shots that a round of elimination starts with; 0 for no BFG.
        round_bfg: "elimination_bfg" = "0", PRIVATE;
        /// The nails that a round of elimination starts with; 0 for no nailgun.
        round_nails: "elimination_nail" = "0", PRIVATE;
        /// The mines that a round of elimination starts with; 0 for no launcher.
        round_mines: "elimination_mine" = "0", PRIVATE;
        /// The belt that a round of elimination starts with; 0 for no chaingun.
        round_chaingun: "elimination_chain" = "0", PRIVATE;
        /// Gives everyone the grappling hook in elimination.
        round_hook: "elimination_grapple" = "0", PRIVATE;

        /// What players are shown while they load the level.
        motd: "g_motd" = "", PRIVATE;
        /// What remote players must have in their password cvar to join.
        password: "g_password" = "", PRIVATE;
        /// The file that matches are logged to; empty for none.
        log: "g_log" = "games.log", SAVED;
        /// The skill, from 1 to 5, of bots that are given none.
        bot_skill: "g_spSkill" = "2", SAVED;
        /// Whether bots use a map's .aas file; with 0 they survey every map themselves. It is read as a level starts.
        use_aas: "bot_useAas" = "1", PRIVATE;
        /// 1 draws the bots' routes and goals at the server's own screen, and 2 the areas too.
        bot_debug: "bot_debug" = "0", CvarFlags::CHEAT;
        /// Whether the log gets a Position line for each living player, once a second.
        log_positions: "g_logPositions" = "0", PRIVATE;
        /// Whether a dedicated server shows the log on its console too.
        log_echo: "g_logEcho" = "1", PRIVATE;

        /// Keeps the fraction of a player's velocity, so that jumps are the same at any frame rate.
        pmove_float: "pmove_float" = "1", PREDICTED;
        /// Set by the map: quake2 for ladders and a lower crouch, else empty.
        pmove_profile: "pmove_profile" = "", PREDICTED.union(CvarFlags::ROM);
        /// Runs movement in slices of pmove_msec.
        pmove_fixed: "pmove_fixed" = "0", PREDICTED;
        /// The milliseconds in a slice of movement, from 8 to 33.
        pmove_msec: "pmove_msec" = "11", PREDICTED;
    }
}

impl Settings {
    /// `dmflags`, as flags.
    pub fn flags(&self) -> DmFlags {
        DmFlags::from_bits_retain(self.dm_flags.int())
    }

    /// What movement needs to know.
    pub fn movement(&self) -> movement::Physics {
        let [float, fixed] = [&self.pmove_float, &self.pmove_fixed].map(Cvar::is_on);
        let physics = movement::Physics::from_cvars(float, fixed, self.pmove_msec.int(), self.dm_flags.int());
        movement::Physics { profile: movement::Profile::named(self.pmove_profile.text()), ..physics }
    }

    /// Publishes what other engines' clients and browsers look for.
    pub(crate) fn announce(&self, host: &Host) {
        let time = host.real_time();
        let date = format!("{}-{:02}-{:02}", time.year + 1900, time.month + 1, time.day);
        let stamp = format!("{date} {:02}:{:02}:{:02}", time.hour, time.minute, time.second);
        let needs_password = i32::from(self.needs_password()).to_string();
        let facts = [
            ("gamename", "baseoa", PUBLIC, "The rules that the server plays by."),
            ("g_needpass", &needs_password, PUBLIC, "Whether the server wants a password."),
            ("g_timestamp", &stamp, PUBLIC, "When the level began."),
            ("voteflags", &self.vote_flags().to_string(), PUBLIC, "What may be voted on, for the menus."),
            ("g_synchronousClients", "0", PREDICTED, "Always 0: players move when their commands arrive."),
        ];
        for (name, value, flags, help) in facts {
            host.register_cvar(name, "", flags | CvarFlags::ROM);
            host.describe_cvar(name, help);
            host.set_cvar(name, value);
        }
    }

    pub(crate) fn needs_password(&self) -> bool {
        !self.password.text().is_empty() && !self.password.text().eq_ignore_ascii_case(b"none")
    }
}

/// The engine's own cvars, which the game only reads.
impl<M: crate::Mod> crate::Game<M> {
    /// Whether the level was started with `devmap`.
    pub fn allows_cheats(&self) -> bool {
        self.engine_setting("sv_cheats") != 0
    }

    pub(crate) fn is_dedicated(&self) -> bool {
        self.engine_setting("dedicated") != 0
    }

    pub(crate) fn guards_against_floods(&self) -> bool {
        self.engine_setting("sv_floodProtect") != 0
    }

    pub(crate) fn client_slots(&self) -> i32 {
        self.engine_setting("sv_maxclients")
    }

    fn engine_setting(&self, name: &str) -> i32 {
        temblor_module::text::number::int(self.host.cvar(name))
    }
}
