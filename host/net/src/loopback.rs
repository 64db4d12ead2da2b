//! A network inside one thread.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::{Address, Datagram, Transport};

/// What a port holds before it drops the oldest, as a socket's buffer would drop some.
const QUEUE_LENGTH: usize = 1024;

/// Ports that reach each other at once and in order.
#[derive(Clone, Debug, Default)]
pub struct Loopback(Rc<RefCell<Vec<VecDeque<Datagram>>>>);

/// One port of a [`Loopback`].
#[derive(Debug)]
pub struct Port {
    network: Loopback,
    number: u16,
}

impl Loopback {
    /// A new port. The first has the address [`Address::LOCAL_SERVER`].
    pub fn open(&self) -> Port {
        let mut queues = self.0.borrow_mut();
        queues.push(VecDeque::new());
        Port { network: self.clone(), number: queues.len() as u16 - 1 }
    }
}

impl Transport for Port {
    fn send(&mut self, datagram: Datagram) {
        let Datagram { peer: Address::Loopback(to), bytes } = datagram else { return };
        if let Some(queue) = self.network.0.borrow_mut().get_mut(usize::from(to)) {
            if queue.len() == QUEUE_LENGTH {
                queue.pop_front();
            }
            queue.push_back(Datagram { peer: Address::Loopback(self.number), bytes });
        }
    }

    fn receive(&mut self) -> Option<Datagram> {
        self.network.0.borrow_mut()[usize::from(self.number)].pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_reaches_only_the_port_that_asked() {
        let network = Loopback::default();
        let [mut server, mut first, mut second] = [(); 3].map(|()| network.open());
        second.send(Datagram { peer: Address::LOCAL_SERVER, bytes: b"ping".into() });
        let asked = server.receive().unwrap();
        server.send(asked);
        assert_eq!(first.receive(), None);
        assert_eq!(second.receive(), Some(Datagram { peer: Address::LOCAL_SERVER, bytes: b"ping".into() }));
    }
}
