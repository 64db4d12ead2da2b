//! What arrives from the server, and what goes to it.

use std::mem::offset_of;

use temblor_abi::syscall::Connection as Which;
use temblor_abi::{ModuleKind, Snapshot, UiClientState};
use temblor_protocol::{Configstrings, Piece};
use temblor_text::command::Args;
use temblor_text::write_terminated;
use temblor_vm::{Call, Fault};

use crate::connection::Connection;
use crate::state::{Link, State};

impl State {
    pub(super) fn connection(&mut self, which: Which, call: &mut Call<'_>) -> Result<i32, Fault> {
        match which {
            Which::AddCommand => self.services.console().offer_command(ModuleKind::Cgame, &call.string()?),
            Which::RemoveCommand => {
                let name = call.string()?;
                self.services
                    .console()
                    .withdraw_commands(ModuleKind::Cgame, |offered| offered.eq_ignore_ascii_case(&name));
            }
            Which::SendClientCommand => self.send_command(&call.string()?).map_err(Fault::abort)?,
            Which::GetGameState => call.answer(&*self.link.configstrings().ok_or_else(not_connected)?.packed())?,
            Which::GetConfigstring => {
                let index = call.int()?.try_into().unwrap_or(usize::MAX);
                let text = self.link.configstrings().map(|strings| strings.get(index)).unwrap_or_default();
                call.answer_text(text)?;
                return Ok((!text.is_empty()).into());
            }
            Which::GetCurrentSnapshotNumber => {
                let (number_to, time_to) = (call.ptr()?, call.ptr()?);
                let (number, time) = self.connected()?.newest_snapshot();
                call.memory.write(number_to, &number)?;
                call.memory.write(time_to, &time)?;
            }
            Which::GetSnapshot => return write_snapshot(self.connected()?, call).map(i32::from),
            Which::GetServerCommand => return self.execute_server_command(call).map(i32::from),
            Which::GetCurrentCmdNumber => return Ok(self.connected()?.user_cmds.latest()),
            Which::GetUserCmd => {
                let cmds = &self.connected()?.user_cmds;
                let number =
                    call.checked("user command number", |number| (number <= cmds.latest()).then_some(number))?;
                return cmds.get(number).map_or(Ok(0), |cmd| call.answer(&cmd).map(|()| 1));
            }
            Which::SetUserCmdValue => (self.input.weapon, self.input.mouse_scale) = (call.int()? as u8, call.word()?),
            Which::GetEntityToken => {
                let token = self.level.map.as_ref().and_then(|map| map.entity_tokens.get(self.level.tokens_taken));
                call.answer_text(token.map_or(&[][..], AsRef::as_ref))?;
                self.level.tokens_taken = token.map_or(0, |_| self.level.tokens_taken + 1);
                return Ok(token.is_some().into());
            }
            Which::GetClientState => call.answer(&self.client_state())?,
        }
        Ok(0)
    }

    fn connected(&mut self) -> Result<&mut Connection, Fault> {
        self.link.connection_mut().ok_or_else(not_connected)
    }

    /// The host acts on a command as cgame fetches it, so that both see the configstrings change at the same moment.
    fn execute_server_command(&mut self, call: &mut Call<'_>) -> Result<bool, Fault> {
        let connection = self.connected()?;
        // A demo may start after commands that its first snapshots count.
        let (commands, is_demo) = (&connection.inbox.commands, connection.wire().is_none());
        let (sequence, mut command) = call.checked("server command number", |number| {
            let lost = (is_demo && number < commands.latest()).then(Args::default);
            Some((number, commands.get(number).map(Args::parse).or(lost)?))
        })?;
        connection.executed = sequence;
        match connection.apply_configstring(&command).map_err(Fault::abort)? {
            Piece::Partial => return Ok(false),
            Piece::Whole(index, text) => {
                command = [b"cs".as_slice(), index.to_string().as_bytes(), &text].into_iter().collect();
                if index == Configstrings::SYSTEM_INFO {
                    self.apply_system_info();
                }
            }
            Piece::Unrelated if command.name() == "map_restart" => {
                connection.user_cmds.blank();
                self.services.console().scrollback.dismiss_notices();
            }
            Piece::Unrelated => {}
        }
        self.services.set_current_command(command);
        Ok(true)
    }

    fn client_state(&self) -> UiClientState {
        let mut state = UiClientState { state: self.link.stage(), ..UiClientState::default() };
        let server = match &self.link {
            Link::Disconnected => return state,
            Link::Joining(joining) => {
                state.connect_packet_count = joining.attempts;
                joining.name.clone()
            }
            Link::Connected(connection) => {
                state.client_num = connection.inbox.gamestate.as_ref().map_or(0, |gamestate| gamestate.client.number());
                connection.name()
            }
        };
        write_terminated(&mut state.server_name, server.as_bytes());
        state
    }
}

impl Connection {
    /// Its number and its time; before any, the number of the last message.
    fn newest_snapshot(&self) -> (i32, i32) {
        self.inbox.latest().map_or((self.last_message, 0), |snapshot| (snapshot.number, snapshot.server_time))
    }
}

fn not_connected() -> Fault {
    Fault::abort("there is no connection to a server")
}

/// Only the entities that there are get copied, which is a small part of the struct's 53 KB.
fn write_snapshot(connection: &Connection, call: &mut Call<'_>) -> Result<bool, Fault> {
    let (newest, _) = connection.newest_snapshot();
    let (number, to) =
        (call.checked("snapshot number", |number| (number <= newest).then_some(number))?, call.address()?);
    let Some(snapshot) = connection.inbox.snapshot(number) else { return Ok(false) };
    let memory = &mut call.memory;
    memory.write(to.field(offset_of!(Snapshot, server_command_sequence)), &snapshot.last_command)?;
    memory.write(to.field(offset_of!(Snapshot, flags)), &snapshot.flags)?;
    memory.write(to.field(offset_of!(Snapshot, ping)), &connection.wire().map_or(0, |wire| wire.ping(number)))?;
    memory.write(to.field(offset_of!(Snapshot, server_time)), &snapshot.server_time)?;
    memory.write(to.field(offset_of!(Snapshot, area_mask)), &snapshot.area_mask)?;
    memory.write(to.field(offset_of!(Snapshot, player)), &snapshot.player)?;
    memory.write(to.field(offset_of!(Snapshot, entity_count)), &(snapshot.entities.len() as i32))?;
    memory.write_all(to.field(offset_of!(Snapshot, entity_slots)), &snapshot.entities)?;
    Ok(true)
}
