//! Clients, configstrings and the entity text.

use std::mem::offset_of;

use temblor_abi::limits::{MAX_CONFIGSTRINGS, MAX_STRING};
use temblor_abi::syscall::Server;
use temblor_abi::{ClientId, ServerFlags, SharedEntity};
use temblor_console::CvarFlags;
use temblor_text::Info;
use temblor_vm::{Call, Fault};

use crate::client::Client;
use crate::info::Fitted;
use crate::state::State;

impl State {
    pub(super) fn serve(&mut self, which: Server, call: &mut Call<'_>) -> Result<i32, Fault> {
        match which {
            Server::DropClient => {
                let (id, reason) = (ClientId::new(call.int()?), call.string()?);
                id.into_iter().for_each(|id| self.drop_client(id, &reason));
            }
            Server::SendServerCommand => match (call.int()?, call.string()?) {
                (-1, command) => self.broadcast(&command),
                (number, command) => ClientId::new(number).into_iter().for_each(|id| self.send_command(id, &command)),
            },
            Server::SetConfigstring => {
                let (index, text) = (call.index("configstring index", MAX_CONFIGSTRINGS)?, call.optional_string()?);
                self.set_configstring(index, &text.unwrap_or_default());
            }
            Server::GetConfigstring => {
                let index = call.index("configstring index", MAX_CONFIGSTRINGS)?;
                call.answer_text(self.level.configstrings.get(index))?;
            }
            Server::GetUserinfo => {
                let id = self.read_slot(call)?;
                call.answer_text(self.client(id).map(|client| client.userinfo.as_bstr()).unwrap_or_default())?;
            }
            Server::SetUserinfo => {
                let (id, userinfo) = (self.read_slot(call)?, Info::new(call.optional_string()?.unwrap_or_default()));
                let fitted = Fitted::new(b"", userinfo.pairs());
                fitted.loss().into_iter().for_each(|loss| self.warn_once(format!("the userinfo of slot {id} {loss}")));
                if let Some(client) = self.client_mut(id) {
                    client.userinfo = fitted.info;
                }
            }
            Server::GetServerinfo => {
                call.answer_text(self.services.console().cvars.info_string(CvarFlags::SERVER_INFO, MAX_STRING).0)?;
            }
            Server::BotAllocateClient => {
                let private = self.services.cvar(self.settings.private_clients).int().max(0);
                let Some(id) = self.free_slot(private as usize) else { return Ok(-1) };
                self.slots[id.index()] = Some(Client::bot());
                call.memory.write(self.level.data.entity_field(id.entity(), 0), &id.entity())?;
                return Ok(id.number());
            }
            Server::BotFreeClient => {
                let id = self.read_slot(call)?;
                self.slots[id.index()].take_if(|client| client.link.is_none());
                let flags = self.level.data.entity_field(id.entity(), offset_of!(SharedEntity, shared.server_flags));
                call.memory.write(flags, &(call.memory.read::<ServerFlags>(flags)? - ServerFlags::BOT))?;
            }
            Server::GetUserCmd => {
                let id = self.read_slot(call)?;
                call.answer(&self.client(id).map(|client| client.last_cmd).unwrap_or_default())?;
            }
            Server::GetEntityToken => {
                let token = self.level.map.entity_tokens.get(self.level.tokens_taken);
                call.answer_text(token.map_or(&[][..], AsRef::as_ref))?;
                self.level.tokens_taken += usize::from(token.is_some());
                return Ok(token.is_some().into());
            }
        }
        Ok(0)
    }

    fn read_slot(&self, call: &mut Call<'_>) -> Result<ClientId, Fault> {
        call.checked("client slot", |number| ClientId::new(number).filter(|id| id.index() < self.slots.len()))
    }
}
