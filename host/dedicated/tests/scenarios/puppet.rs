//! A client with no screen, whose hands a test moves.

use temblor_abi::{EntityState, PlayerState, SnapshotFlags, UserCmd};
use temblor_net::{Address, Datagram};
use temblor_protocol::{Configstrings, Handshake, Inbox, Progress, Snapshot, Uplink, Versions, connectionless};
use temblor_rules::wire::{EntityKind, Event};
use temblor_text::command::Args;
use temblor_text::{Info, number};

pub(crate) struct Puppet {
    /// Sent in every frame.
    pub(crate) input: UserCmd,
    /// How far its commands' times are behind the server's.
    pub(crate) lag: i32,
    /// Sends nothing.
    pub(crate) is_silent: bool,
    /// The latest.
    pub(crate) snapshot: Snapshot,
    /// Every server command so far.
    pub(crate) heard: Vec<String>,
    /// Every event so far, with the entity that carried it. The puppet's own have only a parameter.
    pub(crate) events: Vec<(Event, EntityState)>,
    pub(crate) configstrings: Configstrings,
    pub(crate) address: Address,
    userinfo: String,
    handshake: Handshake,
    uplink: Option<Box<Uplink>>,
    inbox: Inbox,
}

impl Puppet {
    pub(crate) fn new(port: u16, userinfo: &str) -> Self {
        Self {
            input: UserCmd::default(),
            lag: 0,
            is_silent: false,
            snapshot: Snapshot::default(),
            heard: Vec::new(),
            events: Vec::new(),
            configstrings: Configstrings::default(),
            address: Address::Loopback(port),
            userinfo: userinfo.into(),
            handshake: Handshake::new(Versions::default(), 1, port),
            uplink: None,
            inbox: Inbox::default(),
        }
    }

    /// One that the server takes to be on another machine.
    pub(crate) fn remote(port: u16, userinfo: &str) -> Self {
        Self { address: Address::Udp(([192, 0, 2, 1], port).into()), ..Self::new(port, userinfo) }
    }

    pub(crate) fn queue(&mut self, command: &str) {
        self.uplink.as_mut().unwrap().commands.push(command.as_bytes()).unwrap();
    }

    pub(crate) fn has_heard(&self, text: &str) -> bool {
        self.heard.iter().any(|command| command.contains(text))
    }

    /// The latest server command of a name.
    #[track_caller]
    pub(crate) fn last(&self, name: &str) -> &str {
        self.heard.iter().rfind(|command| command.split(' ').next() == Some(name)).expect(name)
    }

    /// The entities that have carried an event.
    pub(crate) fn saw(&self, wanted: Event) -> Vec<EntityState> {
        self.events.iter().filter(|(event, _)| *event == wanted).map(|&(_, entity)| entity).collect()
    }

    pub(crate) fn transmit(&mut self) -> Vec<Datagram> {
        let mut sent = Vec::new();
        match &mut self.uplink {
            _ if self.is_silent => {}
            None => sent.push(self.handshake.request(|| Info::new(self.userinfo.as_str()))),
            Some(uplink) => {
                uplink.server_id = number::int(self.configstrings.info(Configstrings::SYSTEM_INFO).get("sv_serverid"));
                let user_cmds = vec![UserCmd { server_time: self.snapshot.server_time - self.lag, ..self.input }];
                uplink.send(&self.inbox, user_cmds, |bytes| sent.push(bytes)).unwrap();
            }
        }
        sent.into_iter().map(|bytes| Datagram { peer: self.address, bytes }).collect()
    }

    pub(crate) fn receive(&mut self, datagram: &[u8]) {
        if let Some(packet) = connectionless::parse(datagram) {
            match self.handshake.receive(&packet) {
                Progress::Accepted(uplink) => self.uplink = Some(uplink),
                Progress::Refused(reason) => self.heard.push(format!("refused {reason}")),
                Progress::Advanced | Progress::Ignored => {}
            }
            return;
        }
        let Some(message) = self.uplink.as_mut().and_then(|uplink| uplink.receive(datagram)) else { return };
        let received = self.inbox.read(message.sequence, &message.bytes).unwrap();
        if let Some(gamestate) = self.inbox.gamestate.as_ref().filter(|_| received.gamestate) {
            (self.configstrings, self.snapshot) = (gamestate.configstrings.clone(), Snapshot::default());
        }
        for command in received.commands {
            let words = Args::parse(&command);
            if words.is("cs") {
                self.configstrings.set(number::int(words.word(1)) as usize, words.word(2)).unwrap();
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
