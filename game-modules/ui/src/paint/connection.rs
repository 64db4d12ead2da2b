//! The screen that shows until a server has named its map.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;
use temblor_module::abi::ConnectionState;
use temblor_module::text::{BString, number, text, until_nul};

use super::{Brush, backdrop, logo};

pub(super) fn paint(brush: &Brush) {
    let (canvas, client, demo) = (brush.canvas, brush.host.client_state(), brush.host.cvar("cl_demo"));
    let (middle, top) = (canvas.width / 2.0, canvas.height / 2.0 - 110.0);
    backdrop::alone(brush, false);
    logo::paint(brush, middle - 150.0, top, 300.0);
    brush.seismogram(Rect::new(middle - 150.0, top + 52.0, 300.0, 44.0), 1.0);
    let server = until_nul(&client.server_name);
    let download = brush.host.cvar("cl_downloadName");
    let (headline, step) = match client.state {
        _ if !download.is_empty() => (text!("Downloading ", download), paint_progress(brush, middle, top + 166.0)),
        _ if !demo.is_empty() => (text!("Playing ", demo), text!("Reading the demo")),
        _ if server.is_empty() || server == "localhost" => (text!("Starting the match"), text!("Loading the level")),
        ConnectionState::CONNECTED => (text!("Joining ", server), text!("Waiting for the level")),
        _ => (text!("Joining ", server), text!("Waiting for an answer, attempt ", client.connect_packet_count.max(1))),
    };
    let style = Style::new(20.0).flat().centered().verbatim().elided(canvas.width - 48.0);
    canvas.text(middle, top + 122.0, style.bold(), headline);
    canvas.text(middle, top + 148.0, Style { size: 14.0, color: palette::MUTED, ..style }, step);
    let answer = Style { size: 14.0, color: palette::DANGER, verbatim: false, ..style };
    for (row, line) in (0..5_u8).zip(answer.wrap(until_nul(&client.message), 480.0)) {
        canvas.text(middle, top + 184.0 + 19.0 * f32::from(row), answer, line);
    }
    let left = middle - 42.0;
    let key = brush.keycap(left, canvas.height - 40.0, "Esc", palette::MUTED);
    canvas.text(left + key + 7.0, canvas.height - 40.0, Style::new(13.0).flat().colored(palette::MUTED), "Cancel");
}

/// Paints the bar of a download, and gives the words for it.
fn paint_progress(brush: &Brush, middle: f32, y: f32) -> BString {
    let [count, size] = ["cl_downloadCount", "cl_downloadSize"].map(|cvar| number::float(brush.host.cvar(cvar)) / 1e6);
    let seconds = brush.now.wrapping_sub(number::int(brush.host.cvar("cl_downloadTime"))) as f32 / 1000.0;
    let (track, rate) = (Rect::new(middle - 150.0, y, 300.0, 4.0), count / seconds.max(0.5));
    brush.canvas.fill(track, palette::FAINT);
    brush.canvas.fill(Rect { width: track.width * (count / size.max(count).max(1e-6)), ..track }, palette::ACCENT);
    match () {
        () if count == 0.0 => "Waiting for the server".into(),
        () if size == 0.0 => format!("{count:.1} MB, at {rate:.1} MB/s").into(),
        () if count >= size => "Checking it".into(),
        () => format!("{count:.1} of {size:.1} MB, at {rate:.1} MB/s: {:.0} s to go", (size - count) / rate).into(),
    }
}
