//! Finding servers from the menus.

use std::net::{SocketAddr, UdpSocket};

use temblor_abi::ConnectionState;

use crate::common::Game;
use crate::{Host, home_with};

/// A master that lists one server.
fn master(listed: SocketAddr) -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut request = [0; 99];
        let (length, asker) = socket.recv_from(&mut request).unwrap();
        assert_eq!(&request[4..length], b"getservers 71 empty full");
        let list = [
            b"\xff\xff\xff\xffgetserversResponse\\\x7f\0\0\x01".as_slice(),
            &listed.port().to_be_bytes(),
            b"\\EOT\0\0\0",
        ];
        socket.send_to(&list.concat(), asker).unwrap();
    });
    address
}

impl Game {
    /// Goes to the server called Zoo, once it is listed, and opens its page.
    fn choose_zoo(&mut self, page: &str, address: SocketAddr) {
        let deadline = std::time::Instant::now() + temblor_fixtures::PATIENCE;
        self.run(&format!("set ui_server none; menu {page}"));
        while self.cvar("ui_server") != address.to_string() {
            assert!(std::time::Instant::now() < deadline);
            // With no such line the focus stays on Refresh.
            std::thread::sleep(std::time::Duration::from_millis(100));
            self.run("");
            self.keys("HOME z ENTER");
        }
    }
}

#[test]
fn a_server_is_found_on_the_lan_and_through_a_master_and_is_kept_and_joined() {
    let host = Host::new("+set sv_hostname Zoo +map oa_dm1");
    let home = home_with(&[("favorites.txt", b"\xef\xbb\xbf# mine\r\n127.0.0.1:9 Gone\r\n")]);
    let settings = format!(
        "+set net_port {} +set sv_master1 {} +set cl_maxPing 100000",
        host.address.port(),
        master(host.address)
    );
    let mut game = Game::in_home(home, &settings);
    game.choose_zoo("lan", host.address);
    game.run("set ui_server none; menu internet");
    game.choose_zoo("internet", host.address);
    game.run(&format!("serverstatus {}", host.address));
    game.until(|game| game.has_printed("oa_dm1"));
    game.keys("f ENTER");
    let kept = std::fs::read_to_string(game.home.path().join("favorites.txt")).unwrap();
    assert!(kept.starts_with(&format!("# mine\n127.0.0.1:9 Gone\n{} ", host.address)), "{kept}");

    let mut game = Game::in_home(game.home, "+set cl_maxPing 100000");
    game.choose_zoo("favourites", host.address);
    game.keys("ENTER");
    game.until(|game| game.stage() == ConnectionState::ACTIVE);
    assert_eq!(game.cvar("cl_currentServerAddress"), host.address.to_string());
}
