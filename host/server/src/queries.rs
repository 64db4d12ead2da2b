//! What browsers and masters ask.

use temblor_abi::limits::MAX_STRING;
use temblor_console::CvarFlags;
use temblor_net::Address;
use temblor_protocol::GAME_NAME;
use temblor_protocol::connectionless::Packet;
use temblor_text::command::quoted;
use temblor_text::{BString, Info, text};
use temblor_vm::VmError;

use crate::Server;

const MAX_TOKEN: usize = 128;
const MAX_NAME: usize = 36;

/// The key that echoes the asker's token, unless that is one that must not be echoed.
fn token(request: &Packet<'_>) -> Option<BString> {
    match request.command.word(1) {
        token if token.is_empty() => Some(BString::default()),
        token => (token.len() <= MAX_TOKEN && Info::check(token).is_ok()).then(|| text!("\\challenge\\", token)),
    }
}

impl Server {
    pub(crate) fn answer_info(&mut self, _: Address, request: &Packet<'_>) -> Result<Option<BString>, VmError> {
        let (Some(token), Some(session)) = (token(request), &self.session) else { return Ok(None) };
        let (state, services, settings) = (session.state.borrow(), &self.services, self.settings);
        let private = self.private_slots();
        let public = || state.present().filter(|(id, _)| id.index() >= private);
        let cvar = |id| BString::from(services.cvar(id).text());
        let needs_password = services.console().cvars.get("g_needpass").map_or(0, |cvar| cvar.int());
        let pairs = [
            ("gamename", GAME_NAME.into()),
            ("protocol", text!(services.versions().advertised())),
            ("mapname", cvar(settings.map_name)),
            ("clients", text!(public().count())),
            ("g_humanplayers", text!(public().filter(|(_, client)| client.link.is_some()).count())),
            ("sv_maxclients", text!(state.slots.len().saturating_sub(private))),
            ("gametype", text!(services.cvar(settings.game_type).int())),
            ("pure", text!(services.cvar(settings.pure).int())),
            ("g_needpass", text!(needs_password)),
            ("game", cvar(services.cvars.game)),
            ("hostname", cvar(settings.host_name)),
        ];
        let mut info = token;
        for (key, value) in pairs.iter().filter(|(_, value)| !value.is_empty() && Info::check(value).is_ok()) {
            info.extend_from_slice(&text!("\\", key, "\\", value));
        }
        info.truncate(MAX_STRING - 1);
        Ok(Some(text!("infoResponse\n", info)))
    }

    pub(crate) fn answer_status(&mut self, _: Address, request: &Packet<'_>) -> Result<Option<BString>, VmError> {
        let (Some(token), Some(session)) = (token(request), &mut self.session) else { return Ok(None) };
        let (info, _) = self.services.console().cvars.info_string(CvarFlags::SERVER_INFO, MAX_STRING - token.len());
        let one_line = |text: &[u8]| text.iter().filter(|byte| !byte.is_ascii_control()).copied().collect::<BString>();
        session.inspect(|state, memory| {
            let mut answer = text!("statusResponse\n", token, one_line(info.as_bstr()), "\n");
            for (id, client) in state.present() {
                let score = memory.read(state.level.data.player(id))?.persistant[0];
                let name = one_line(&client.name()[..client.name().len().min(MAX_NAME)]);
                answer.extend_from_slice(&text!(score, " ", client.ping(), " ", quoted(name), "\n"));
            }
            Ok(Some(answer))
        })
    }

    /// How many of the first slots need `sv_privatePassword`.
    pub(crate) fn private_slots(&self) -> usize {
        self.services.cvar(self.settings.private_clients).int().max(0) as usize
    }
}
