//! The switches that change the weapons of any mode.

use temblor_rules::{Tables, WeaponId};

use crate::{Loadout, Settings, Terms};

/// So many rounds are never used up.
const BOTTOMLESS: i32 = 999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arsenal {
    Usual,
    Instagib { gauntlet: bool },
    Rockets,
}

impl Arsenal {
    pub(crate) fn of(settings: &Settings) -> Self {
        match settings.instagib.int() {
            level @ 1.. => Self::Instagib { gauntlet: level > 1 },
            _ if settings.all_rockets.is_on() => Self::Rockets,
            _ => Self::Usual,
        }
    }

    pub(crate) fn adjust_tables(self, tables: &mut Tables) {
        for (weapon, damage) in [(WeaponId::RAILGUN, 800), (WeaponId::GAUNTLET, 500)] {
            if let (Self::Instagib { .. }, Some(row)) = (self, &mut tables.weapons[weapon.index()]) {
                row.damage = damage;
            }
        }
    }

    pub(crate) fn adjust_terms(self, terms: Terms) -> Terms {
        let weapons: &[_] = match self {
            Self::Usual => return terms,
            Self::Instagib { gauntlet: false } => &[(WeaponId::RAILGUN, BOTTOMLESS)],
            Self::Instagib { gauntlet: true } => &[(WeaponId::RAILGUN, BOTTOMLESS), (WeaponId::GAUNTLET, -1)],
            Self::Rockets => &[(WeaponId::ROCKET_LAUNCHER, BOTTOMLESS)],
        };
        Terms { pickups: false, loadout: Loadout { rounds: Loadout::of(weapons).rounds, ..terms.loadout }, ..terms }
    }
}
