//! A client with no screen, whose hands a test moves.

use temblor_abi::{EntityState, PlayerState, SnapshotFlags, UserCmd};
use temblor_net::{Address, Datagram};
use temblor_protocol::{
    Assembler, Configstrings, Handshake, Inbox, Piece, Progress, ProtocolError, Snapshot, Uplink, Versions,
    connectionless,
};
use temblor_rules::wire::{EntityKind, Event};
use temblor_text::command::Args;
use temblor_text::{Info, number};

/// It opens no socket: its datagrams are handed to a server in the same thread.
pub struct Puppet {
    /// Sent in every frame.
    pub input: UserCmd,
    /// How far its commands' times are behind the server's.
    pub lag: i32,
    /// Sends nothing.
    pub is_silent: bool,
    /// The latest.
    pub snapshot: Snapshot,
    /// Every server command so far.
    pub heard: Vec<String>,
    /// Every event so far, with the entity that carried it. The puppet's own have only a parameter.
    pub events: Vec<(Event, EntityState)>,
    /// As they are now.
    pub configstrings: Configstrings,
    /// Where the server takes it to be.
    pub address: Address,
    unsent: Vec<String>,
    userinfo: String,
    handshake: Handshake,
    uplink: Option<Box<Uplink>>,
    inbox: Inbox,
    assembler: Assembler,
}

impl Puppet {
    /// One on the server's own machine.
    pub fn new(port: u16, userinfo: &str) -> Self {
        Self {
            input: UserCmd::default(),
            lag: 0,
            is_silent: false,
            snapshot: Snapshot::default(),
            heard: Vec::new(),
            events: Vec::new(),
            configstrings: Configstrings::default(),
            address: Address::Loopback(port),
            unsent: Vec::new(),
            userinfo: userinfo.into(),
            handshake: Handshake::new(Versions::default(), 1, port),
            uplink: None,
            inbox: Inbox::default(),
            assembler: Assembler::default(),
        }
    }

    /// One that the server takes to be on another machine.
    pub fn remote(port: u16, userinfo: &str) -> Self {
        Self { address: Address::Udp(([192, 0, 2, 1], port).into()), ..Self::new(port, userinfo) }
    }

    /// Sends a command with the next message.
    pub fn queue(&mut self, command: &str) {
        self.unsent.push(command.into());
    }

    /// Whether any server command has held this.
    pub fn has_heard(&self, text: &str) -> bool {
        self.heard.iter().any(|command| command.contains(text))
    }

    /// The latest server command of a name, or nothing.
    pub fn last(&self, name: &str) -> &str {
        self.heard.iter().rfind(|command| command.split(' ').next() == Some(name)).map_or("", String::as_str)
    }

    /// The entities that have carried an event.
    pub fn saw(&self, wanted: Event) -> Vec<EntityState> {
        self.events.iter().filter(|(event, _)| *event == wanted).map(|&(_, entity)| entity).collect()
    }

    /// What it sends in one frame.
    pub fn transmit(&mut self) -> Result<Vec<Datagram>, ProtocolError> {
        let mut sent = Vec::new();
        match &mut self.uplink {
            _ if self.is_silent => {}
            None => sent.push(self.handshake.request(|| Info::new(self.userinfo.as_str()))),
            Some(uplink) => {
                uplink.server_id = number::int(self.configstrings.info(Configstrings::SYSTEM_INFO).get("sv_serverid"));
                let user_cmds = vec![UserCmd { server_time: self.snapshot.server_time - self.lag, ..self.input }];
                self.unsent.drain(..).try_for_each(|command| uplink.commands.push(command.as_bytes()))?;
                uplink.send(&self.inbox, user_cmds, |bytes| sent.push(bytes))?;
            }
        }
        Ok(sent.into_iter().map(|bytes| Datagram { peer: self.address, bytes }).collect())
    }

    /// Takes a datagram from the server.
    pub fn receive(&mut self, datagram: &[u8]) -> Result<(), ProtocolError> {
        if let Some(packet) = connectionless::parse(datagram) {
            match self.handshake.receive(&packet) {
                Progress::Accepted(uplink) => self.uplink = Some(uplink),
                Progress::Refused(reason) => self.heard.push(format!("refused {reason}")),
                Progress::Advanced | Progress::Ignored => {}
            }
            return Ok(());
        }
        let Some(message) = self.uplink.as_mut().and_then(|uplink| uplink.receive(datagram)) else { return Ok(()) };
        let received = self.inbox.read(message.sequence, &message.bytes)?;
        if let Some(gamestate) = self.inbox.gamestate.as_ref().filter(|_| received.gamestate) {
            (self.configstrings, self.snapshot) = (gamestate.configstrings.clone(), Snapshot::default());
        }
        for command in received.commands {
            // Commands that come with a gamestate are older than it.
            if let Piece::Whole(index, text) = self.assembler.take(&Args::parse(&command))?
                && !received.gamestate
            {
                self.configstrings.set(index, &text)?;
            }
            self.heard.push(command.to_string());
        }
        let fresh =
            self.inbox.latest().filter(|new| received.snapshot && !new.flags.contains(SnapshotFlags::NOT_ACTIVE));
        if let Some(snapshot) = fresh.cloned() {
            let before = std::mem::replace(&mut self.snapshot, snapshot);
            let found = self.snapshot.entities.iter().filter_map(|&entity| Some((new_event(entity, &before)?, entity)));
            let numbered = found.chain(own_events(&before.player, &self.snapshot.player));
            self.events.extend(numbered.filter_map(|(event, entity)| Some((Event::from_wire(event & 255)?, entity))));
        }
        Ok(())
    }
}

fn new_event(entity: EntityState, before: &Snapshot) -> Option<i32> {
    let old = before.entities.iter().find(|old| old.number == entity.number);
    match entity.kind - EntityKind::Event.wire() {
        event @ 1.. => old.is_none().then_some(event),
        _ => Some(entity.event).filter(|&event| old.is_none_or(|old| old.event != event)),
    }
}

fn own_events(before: &PlayerState, now: &PlayerState) -> Vec<(i32, EntityState)> {
    let slots = (before.event_sequence.max(now.event_sequence - 2)..now.event_sequence).map(|count| count as usize & 1);
    let external =
        Some((now.external_event, now.external_event_parm)).filter(|_| before.external_event != now.external_event);
    let events = slots.map(|slot| (now.events[slot], now.event_parms[slot])).chain(external);
    events.map(|(event, event_parm)| (event, EntityState { event_parm, ..EntityState::default() })).collect()
}
