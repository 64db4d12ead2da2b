//! `temblor traffic`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use temblor_client::DemoFile;
use temblor_lab::traffic::{self, Report};

use super::OpenFiles;

#[derive(clap::Args)]
pub struct Traffic {
    /// A demo, a journal, or a pcap or pcapng file; several are compared
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the tables as CSV, with a blank line between them; or only this one
    #[arg(long, value_name = "TABLE", require_equals = true,
        value_parser = ["flows", "sizes", "gaps", "messages", "parts", "entities", "fields", "players", "savings"])]
    csv: Option<Option<String>>,
    /// Also write a CSV file for each table, and SVG plots, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The server's UDP port in a capture [default: where handshakes go, or 27960 to 27969]
    #[arg(long)]
    port: Option<u16>,
}

impl Traffic {
    pub(super) fn run(self, open_files: OpenFiles<'_>) -> Result<()> {
        let read = |file: &PathBuf| match Report::of_recording(file, self.port)? {
            Some(report) => Ok(report),
            None => super::demo::read(file, open_files)
                .and_then(|DemoFile { title, place, bytes }| Report::of_demo(title, &place, &bytes)),
        };
        let mut reports: Vec<Report> = self.files.iter().map(read).collect::<Result<_>>()?;
        if reports.iter().map(|report| &report.name).collect::<HashSet<_>>().len() < reports.len() {
            reports.iter_mut().zip(&self.files).for_each(|(report, file)| report.name = file.display().to_string());
        }
        for file in self.out.map(|folder| traffic::save(&reports, &folder)).transpose()?.unwrap_or_default() {
            log::info!("Wrote {}", file.display());
        }
        let Some(wanted) = self.csv else { return traffic::print(&reports, std::io::stdout().lock()) };
        for Report { name, notes, .. } in &reports {
            notes.iter().for_each(|note| log::info!("{name}: {note}"));
        }
        let tables =
            traffic::csv(&reports)?.into_iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name));
        Ok(std::io::stdout().write_all(&tables.map(|(_, content)| content).collect::<Vec<_>>().join(&b'\n'))?)
    }
}
