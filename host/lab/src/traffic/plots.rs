//! Reports as SVG pictures, with a line or a bar for each.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::tally::{Flow, Histogram};
use super::{Direction, Report};
use crate::table::one_line;

const SIZE: (u32, u32) = (760, 400);
/// Okabe and Ito's, which people with any colour vision tell apart.
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
];
const FONT: (&str, u32) = ("sans-serif", 17);
const MOST_BARS: usize = 16;
/// A distribution is drawn up to here, so that one stall or one gamestate does not squeeze the rest into a corner.
const TAIL: f64 = 0.995;

/// One picture.
pub struct Plot {
    /// A word for its file.
    pub name: &'static str,
    /// Its content.
    pub svg: String,
}

type Line = (String, Vec<(f64, f64)>);

/// The pictures of some reports together.
pub fn plots(reports: &[Report]) -> Result<Vec<Plot>> {
    let each = |points: &dyn Fn(&Flow) -> Vec<(f64, f64)>| -> Vec<Line> {
        let flows = reports
            .iter()
            .flat_map(|report| Direction::BOTH.into_iter().zip(&report.tally.flows).map(move |flow| (report, flow)));
        let label = |report: &Report, direction| {
            if reports.len() > 1 { format!("{}, {direction}", one_line(&report.name)) } else { format!("{direction}") }
        };
        flows
            .map(|(report, (direction, flow))| (label(report, direction), points(flow)))
            .filter(|(_, points)| !points.is_empty())
            .collect()
    };
    let by_clients =
        |flow: &Flow| flow.by_clients.iter().map(|(&clients, sizes)| (clients as f64, sizes.mean())).collect();
    let pictures = [
        ("sizes", lines("Packet sizes", ["bytes", "% of packets no larger"], &each(&|flow| steps(&flow.sizes, 1.0)))),
        (
            "gaps",
            lines(
                "Inter-arrival times",
                ["milliseconds", "% of gaps no longer"],
                &each(&|flow| steps(&flow.gaps, 10.0)),
            ),
        ),
        (
            "players",
            lines("Packet size against player count", ["clients on the server", "mean bytes"], &each(&by_clients)),
        ),
        ("parts", bars(reports, "parts", 2, "percent", ["Bits by part of a message", "% of that direction's bits"])),
        ("entities", bars(reports, "entities", 1, "percent", ["Bits by type of entity", "% of the entities' bits"])),
        ("fields", bars(reports, "fields", 3, "percent", ["The dearest fields", "% of that direction's bits"])),
        (
            "savings",
            bars(reports, "savings", 2, "percent_saved", ["What each technique saved", "% of the bytes without it"]),
        ),
    ];
    pictures.into_iter().map(|(name, svg)| Ok(Plot { name, svg: svg? })).collect()
}

/// The staircase of a distribution, with at most a few hundred steps.
fn steps(histogram: &Histogram, per_unit: f64) -> Vec<(f64, f64)> {
    let (end, mut points) = (histogram.quantile(TAIL), Vec::<(f64, f64)>::new());
    for (value, share) in histogram.cumulative().take_while(|&(value, _)| value <= end) {
        let (x, before) = (f64::from(value) / per_unit, points.last().map_or(0.0, |last| last.1));
        if 100.0 * share - before >= 0.5 || value == end {
            points.extend([(x, before), (x, 100.0 * share)]);
        }
    }
    points
}

fn draw(paint: impl FnOnce(&DrawingArea<SVGBackend<'_>, plotters::coord::Shift>) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    paint(&area)?;
    area.present()?;
    drop(area);
    Ok(svg)
}

fn legend_mark(color: RGBColor) -> impl Fn((i32, i32)) -> Rectangle<(i32, i32)> {
    move |(x, y)| Rectangle::new([(x, y - 4), (x + 16, y + 4)], color.filled())
}

fn lines(title: &str, [across, up]: [&str; 2], lines: &[Line]) -> Result<String> {
    let most =
        |part: fn(&(f64, f64)) -> f64| lines.iter().flat_map(|(_, points)| points).map(part).fold(1.0, f64::max) * 1.04;
    draw(|area| {
        let mut builder = ChartBuilder::on(area);
        builder.caption(title, (FONT.0, 22)).margin(12).x_label_area_size(44).y_label_area_size(60);
        let mut chart = builder.build_cartesian_2d(0.0..most(|point| point.0), 0.0..most(|point| point.1))?;
        let plain = |number: &f64| format!("{}", (number * 100.0).round() / 100.0);
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(FONT)
            .x_label_formatter(&plain)
            .y_label_formatter(&plain);
        mesh.x_desc(across).y_desc(up).draw()?;
        for ((label, points), &color) in lines.iter().zip(COLORS.iter().cycle()) {
            let line = LineSeries::new(points.iter().copied(), color.filled().stroke_width(2))
                .point_size(if points.len() < 3 { 3 } else { 0 });
            chart.draw_series(line)?.label(label).legend(legend_mark(color));
        }
        let place = if up.starts_with('%') { SeriesLabelPosition::LowerRight } else { SeriesLabelPosition::UpperLeft };
        Ok(chart.configure_series_labels().position(place).label_font(FONT).background_style(WHITE.mix(0.85)).draw()?)
    })
}

/// A bar for each row of a table, which its first `keys` cells name.
fn bars(reports: &[Report], table: &str, keys: usize, column: &str, [title, across]: [&str; 2]) -> Result<String> {
    let tables: Vec<_> =
        reports.iter().filter_map(|report| report.tables().into_iter().find(|own| own.name == table)).collect();
    let value =
        |table: &crate::Table, key: &[&str]| table.cell(key, column).and_then(|cell| cell.parse().ok()).unwrap_or(0.0);
    let greatest = |key: &[&str]| tables.iter().map(|table| value(table, key)).fold(f64::MIN, f64::max);
    let mut rows: Vec<Vec<&str>> = tables
        .iter()
        .flat_map(|table| &table.rows)
        .map(|row| row[..keys].iter().map(String::as_str).collect())
        .collect();
    rows.sort_by(|a, b| greatest(b).total_cmp(&greatest(a)).then(a.cmp(b)));
    rows.dedup();
    rows.truncate(MOST_BARS);
    let values = || tables.iter().flat_map(|table| rows.iter().map(move |key| value(table, key)));
    let (span, count) = (values().fold(0.0, f64::min)..values().fold(1.0, f64::max) * 1.04, rows.len().max(1) as f64);
    draw(|area| {
        let mut builder = ChartBuilder::on(area);
        builder.caption(title, (FONT.0, 22)).margin(12).x_label_area_size(44).y_label_area_size(if keys > 1 {
            310
        } else {
            130
        });
        let mut chart = builder.build_cartesian_2d(span.clone(), -count..0.0)?;
        let plain = |number: &f64| format!("{}", (number * 100.0).round() / 100.0);
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1)).disable_y_mesh().y_labels(0).label_style(FONT);
        mesh.x_label_formatter(&plain).x_desc(across).draw()?;
        let right = Pos::new(HPos::Right, VPos::Center);
        for (place, key) in rows.iter().enumerate() {
            let (x, y) = chart.backend_coord(&(span.start, -0.5 - place as f64));
            area.draw(&Text::new(key.join(": "), (x - 8, y), TextStyle::from(FONT).pos(right)))?;
        }
        let thickness = 0.8 / tables.len() as f64;
        for (order, (table, &color)) in tables.iter().zip(COLORS.iter().cycle()).enumerate() {
            let bar = |(place, key): (usize, &Vec<&str>)| {
                let top = -0.1 - place as f64 - thickness * order as f64;
                Rectangle::new([(0.0, top), (value(table, key), top - thickness)], color.filled())
            };
            let label = one_line(&reports[order].name);
            chart.draw_series(rows.iter().enumerate().map(bar))?.label(label).legend(legend_mark(color));
        }
        let mut legend = chart.configure_series_labels();
        Ok(legend
            .position(SeriesLabelPosition::LowerRight)
            .label_font(FONT)
            .background_style(WHITE.mix(0.85))
            .draw()?)
    })
}
