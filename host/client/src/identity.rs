//! What a server is told of the player.

use std::hash::{BuildHasher, RandomState};

use sha2::{Digest, Sha256};
use temblor_abi::limits::MAX_STRING;
use temblor_console::CvarFlags;
use temblor_net::Address;
use temblor_services::Services;
use temblor_text::Info;

use crate::home_file::HomeFile;

/// Room that a userinfo leaves for the keys added here, the handshake's, and the server's `ip`.
const MARGIN: usize = 170;
/// The player's secret.
const KEY_FILE: &str = "identity.key";

/// The userinfo as it is now, which is thereby no longer news.
pub(crate) fn userinfo(services: &Services, server: Address) -> Info {
    // OpenArena's game wants one even of the local player.
    let guid = services.journal.ask(|| guid(services, server));
    let cvars = &mut services.console().cvars;
    cvars.take_changed(CvarFlags::USER_INFO);
    let (mut userinfo, left_out) = cvars.info_string(CvarFlags::USER_INFO, MAX_STRING - MARGIN);
    left_out.iter().for_each(|name| log::warn!("{name} does not fit in the userinfo, and is left out"));
    // In team games OpenArena's servers read these instead.
    for (key, usual) in [("team_model", "model"), ("team_headmodel", "headmodel")] {
        let value = userinfo.get(usual).to_owned();
        if userinfo.get(key).is_empty() && userinfo.as_bstr().len() + key.len() + value.len() + 2 < MAX_STRING - MARGIN
        {
            drop(userinfo.set(key, value));
        }
    }
    drop(userinfo.set("cl_guid", guid));
    userinfo
}

/// It is the same each time for one server, and tells that server nothing about the one that another sees.
fn guid(services: &Services, server: Address) -> String {
    let file = HomeFile::new(services, KEY_FILE);
    let invent = || {
        let fresh: String = (0..4).map(|part| format!("{:016x}", RandomState::new().hash_one(part))).collect();
        file.replace(fresh.as_bytes()).then(|| fresh.into_bytes())
    };
    let kept = file.read().and_then(|key| if key.is_empty() { invent() } else { Some(key) });
    // With nowhere to keep a key, the file's name at least gives the same one each time.
    let key =
        kept.unwrap_or_else(|| services.files().layout().home.join(KEY_FILE).into_os_string().into_encoded_bytes());
    let hash = Sha256::new().chain_update(key).chain_update(server.to_string()).finalize();
    hash[..16].iter().map(|byte| format!("{byte:02X}")).collect()
}
