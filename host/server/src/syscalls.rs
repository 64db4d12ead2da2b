//! The game's own syscalls.

mod clients;
mod space;

use std::cell::RefCell;
use std::rc::Rc;

use temblor_abi::ModuleKind;
use temblor_abi::syscall::{Server, Syscall};
use temblor_services::{CommonSyscalls, Services};
use temblor_vm::{Fault, Guest, Syscalls};

use crate::session::settle;
use crate::state::State;

pub(crate) struct GameSyscalls {
    common: CommonSyscalls,
    state: Rc<RefCell<State>>,
}

impl GameSyscalls {
    pub(crate) fn new(services: Rc<Services>, state: Rc<RefCell<State>>) -> Self {
        Self { common: CommonSyscalls::new(services, ModuleKind::Game), state }
    }
}

impl Syscalls for GameSyscalls {
    fn kind(&self) -> &'static str {
        ModuleKind::Game.name()
    }

    fn syscall(&self, guest: &mut Guest<'_>, number: i32) -> Result<i32, Fault> {
        self.common.serve(guest, number, |guest, syscall| match syscall {
            Syscall::Space(which) => self.state.borrow_mut().level.serve(which, &mut guest.arguments()),
            // Its bot would stand still for ever.
            Syscall::Server(Server::BotAllocateClient) if self.common.wants_botlib() => Ok(-1),
            Syscall::Server(which) => {
                let answer = self.state.borrow_mut().serve(which, &mut guest.arguments())?;
                // Any command may overflow a client's queue, and C games expect to hear of a drop before they go on.
                settle(guest, &self.state)?;
                Ok(answer)
            }
            _ => Err(Fault::UnknownSyscall(number)),
        })
    }
}
