//! Makes the built-in content, as one pk3. Nothing in it is drawn or recorded: all comes from this code.

mod arenas;
mod images;
mod materials;
mod models;
mod sounds;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::process::ExitCode;

use zip::write::SimpleFileOptions;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Files by their paths.
#[derive(Default)]
struct Pack(BTreeMap<String, Vec<u8>>);

fn main() -> ExitCode {
    let write = || -> Outcome {
        let file = std::env::args_os().nth(1).ok_or("usage: temblor-base-pack FILE.pk3")?;
        Ok(std::fs::write(file, build()?)?)
    };
    write().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn build() -> Outcome<Vec<u8>> {
    let mut pack = Pack::default();
    pack.add("default.cfg", include_str!("../text/default.cfg"));
    images::add(&mut pack);
    materials::add(&mut pack);
    models::add(&mut pack);
    sounds::add(&mut pack);
    arenas::add(&mut pack)?;
    pack.to_pk3()
}

impl Pack {
    fn add(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), content.into());
    }

    fn to_pk3(&self) -> Outcome<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, content) in &self.0 {
            zip.start_file(path, SimpleFileOptions::default().last_modified_time(zip::DateTime::default()))?;
            zip.write_all(content)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
