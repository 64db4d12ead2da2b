//! The screen that shows until a server has named its map.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;
use temblor_module::abi::ConnectionState;
use temblor_module::text::{text, until_nul};
use temblor_module::ui::Host;

use crate::Canvas;

pub(crate) fn paint(host: &Host, canvas: &Canvas) {
    let client = host.client_state();
    let (middle, top) = (canvas.width / 2.0, canvas.height / 2.0 - 70.0);
    canvas.fill(canvas.area(), palette::NIGHT);
    crate::logo::paint(canvas, middle - 120.0, top, 240.0, host.milliseconds());
    let server = until_nul(&client.server_name);
    let is_local = server.is_empty() || server == "localhost";
    let headline = if is_local { "Starting the match".into() } else { text!("Connecting to ", server) };
    canvas.text(middle, top + 80.0, Style::new(18.0).centered().within(canvas.width - 40.0), headline);
    let step = match client.state {
        ConnectionState::CONNECTED => "Waiting for the level".into(),
        _ => text!("Waiting for an answer (attempt ", client.connect_packet_count.max(1), ")"),
    };
    if !is_local {
        canvas.text(middle, top + 104.0, Style::new(14.0).centered().colored(palette::MUTED), step);
    }
    canvas.paragraph(
        Rect::new(middle - 240.0, top + 130.0, 480.0, 120.0),
        13.0,
        palette::DANGER,
        until_nul(&client.message),
    );
}
