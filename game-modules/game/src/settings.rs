//! The game's cvars.

use temblor_module::Cvar;
use temblor_module::abi::CvarFlags;
use temblor_module::game::Host;
use temblor_rules::movement::Physics;
use temblor_rules::wire::DmFlags;

const PRIVATE: CvarFlags = CvarFlags::empty();
const PUBLIC: CvarFlags = CvarFlags::SERVER_INFO;
const PREDICTED: CvarFlags = CvarFlags::SYSTEM_INFO;

temblor_module::cvars! {
    /// The cvars that the game reads.
    pub struct Settings {
        /// The score that ends the match; 0 for none.
        frag_limit: "fraglimit" = "20", PUBLIC | CvarFlags::ARCHIVE;
        /// The minutes after which it ends; 0 for none.
        time_limit: "timelimit" = "0", PUBLIC | CvarFlags::ARCHIVE;
        /// See [`DmFlags`].
        dm_flags: "dmflags" = "0", PUBLIC;
        /// Running speed.
        speed: "g_speed" = "320", PRIVATE;
        /// The pull on players. Each map sets it.
        gravity: "g_gravity" = "800", PRIVATE;
        /// How hard damage pushes.
        knockback: "g_knockback" = "1000", PRIVATE;
        /// What quad damage multiplies by.
        quad_factor: "g_quadfactor" = "3", PRIVATE;
        /// Seconds until a weapon is back.
        weapon_respawn: "g_weaponrespawn" = "5", PRIVATE;
        /// Seconds that a player may stay dead; 0 for ever.
        force_respawn: "g_forcerespawn" = "20", PRIVATE;
        /// Milliseconds after spawning in which weapons do no harm.
        spawn_protection: "g_spawnprotect" = "500", PRIVATE;
        /// Whether knocking someone to their death is a frag.
        award_pushing: "g_awardpushing" = "1", PRIVATE;
        /// Whether bodies burst.
        blood: "com_blood" = "1", CvarFlags::ARCHIVE;
        /// What remote players must give to join.
        password: "g_password" = "", PRIVATE;
        /// From 1 to 5, for bots that are given no skill.
        bot_skill: "g_spSkill" = "2", CvarFlags::ARCHIVE;
        /// Whether `give`, `god`, `noclip` and `setviewpos` work.
        cheats: "sv_cheats" = "0", PRIVATE;
        /// The number of client slots.
        max_clients: "sv_maxclients" = "8", PUBLIC | CvarFlags::LATCH;
        /// Whether velocity keeps its fraction.
        pmove_float: "pmove_float" = "1", PREDICTED;
        /// Whether movement runs in slices of `pmove_msec`.
        pmove_fixed: "pmove_fixed" = "0", PREDICTED;
        /// From 8 to 33.
        pmove_msec: "pmove_msec" = "11", PREDICTED;
    }
}

impl Settings {
    /// `dmflags`, as flags.
    pub fn flags(&self) -> DmFlags {
        DmFlags::from_bits_retain(self.dm_flags.int())
    }

    /// What movement needs to know.
    pub fn physics(&self) -> Physics {
        let [float, fixed] = [&self.pmove_float, &self.pmove_fixed].map(Cvar::is_on);
        Physics::from_cvars(float, fixed, self.pmove_msec.int(), self.dm_flags.int())
    }

    /// Publishes what other engines' clients and browsers look for.
    pub(crate) fn announce(&self, host: &Host) {
        host.register_cvar("gamename", "baseoa", PUBLIC | CvarFlags::ROM);
        host.register_cvar("g_needpass", "0", PUBLIC | CvarFlags::ROM);
        host.set_cvar("g_needpass", if self.needs_password() { "1" } else { "0" });
        if host.register_cvar("g_gametype", "0", PUBLIC | CvarFlags::LATCH).int() != 0 {
            host.print("This game has only free-for-all: g_gametype is now 0.\n");
            host.set_cvar("g_gametype", "0");
        }
    }

    pub(crate) fn needs_password(&self) -> bool {
        !self.password.text().is_empty() && !self.password.text().eq_ignore_ascii_case(b"none")
    }
}
