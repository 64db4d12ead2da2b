//! What browsers and masters ask.

use temblor_net::Address;
use temblor_protocol::connectionless::Packet;
use temblor_protocol::{Configstrings, GAME_NAME};
use temblor_text::command::quoted;
use temblor_text::{BString, Info, text};
use temblor_vm::VmError;

use crate::Server;
use crate::info::{Fitted, plain};

const MAX_TOKEN: usize = 128;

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
        let (mut state, services, settings) = (session.state.borrow_mut(), &self.services, self.settings);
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
        let pairs = pairs.into_iter().filter(|(_, value)| !value.is_empty() && Info::check(value).is_ok());
        let fitted = Fitted::new(&token, pairs);
        fitted.loss().into_iter().for_each(|loss| state.warn_once(format!("the answer to getinfo {loss}")));
        Ok(Some(text!("infoResponse\n", fitted.info.as_bstr())))
    }

    pub(crate) fn answer_status(&mut self, _: Address, request: &Packet<'_>) -> Result<Option<BString>, VmError> {
        let (Some(token), Some(session)) = (token(request), &mut self.session) else { return Ok(None) };
        session.inspect(|state, memory| {
            state.publish_cvars();
            let fitted = Fitted::new(&token, state.level.configstrings.info(Configstrings::SERVER_INFO).pairs());
            let mut answer = text!("statusResponse\n", fitted.info.as_bstr(), "\n");
            for (id, client) in state.present() {
                let score = memory.read(state.level.data.player(id))?.persistant[0];
                answer.extend_from_slice(&text!(score, " ", client.ping(), " ", quoted(plain(client.name())), "\n"));
            }
            Ok(Some(answer))
        })
    }

    /// How many of the first slots need `sv_privatePassword`.
    pub(crate) fn private_slots(&self) -> usize {
        self.services.cvar(self.settings.private_clients).int().max(0) as usize
    }
}
