//! `cargo xtask codegen`: the renderer ABI's C header, from its Rust declarations.
//!
//! The sizes and offsets are worked out once and written twice, as assertions in C and in Rust. So each side's own
//! compiler confirms that it lays the structs out as the other does.

mod declarations;
mod header;
mod reader;

use std::fmt::Write;

use anyhow::{Context, Result, ensure};

use crate::process::root;
use declarations::{Body, Declaration};

const NOTICE: &str = "Written by `cargo xtask codegen` from the declarations in sdk/renderer/src. Do not edit it.";

pub(crate) fn write() -> Result<()> {
    for (path, text) in outdated()? {
        std::fs::write(root().join(path), text).with_context(|| format!("cannot write {path}"))?;
        eprintln!("Wrote {path}");
    }
    Ok(())
}

pub(crate) fn check() -> Result<()> {
    let paths: Vec<&str> = outdated()?.into_iter().map(|(path, _)| path).collect();
    ensure!(paths.is_empty(), "out of date: {}; run `cargo xtask codegen`", paths.join(", "));
    Ok(())
}

/// The generated files that differ from what they should hold, each with that.
fn outdated() -> Result<Vec<(&'static str, String)>> {
    let mut paths: Vec<_> = root().join("sdk/renderer/src").read_dir()?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    paths.sort();
    let parse = |path| anyhow::Ok(syn::parse_file(&std::fs::read_to_string(path)?)?);
    let files = paths.iter().map(|path| parse(path).with_context(|| path.display().to_string()));
    let declarations = reader::read(files.collect::<Result<_>>()?)?;

    let mut files = vec![
        ("sdk/renderer/include/temblor_renderer.h", header::write(&declarations)?),
        ("sdk/renderer/tests/layout.rs", rust_assertions(&declarations)?),
    ];
    // Git may have changed the line endings.
    let on_disk = |path: &str| std::fs::read_to_string(root().join(path)).unwrap_or_default().replace("\r\n", "\n");
    files.retain(|(path, text)| on_disk(path) != *text);
    Ok(files)
}

fn rust_assertions(declarations: &[Declaration]) -> Result<String> {
    let mut text = format!("//! The layouts that the C header asserts.\n//!\n//! {NOTICE}\n");
    text += r#"#![cfg(target_pointer_width = "64")]

use temblor_renderer::glam::*;
use temblor_renderer::table::*;
use temblor_renderer::*;

macro_rules! layout {
    ($name:ty, $size:literal $(, $field:ident: $offset:literal)*) => {
        const _: () = assert!(
            size_of::<$name>() == $size $(&& std::mem::offset_of!($name, $field) == $offset)*,
            concat!(stringify!($name), " differs from the C header: run `cargo xtask codegen`")
        );
    };
}

"#;
    for declaration in declarations {
        let Some(name) = &declaration.rust_name else { continue };
        write!(text, "layout! {{ {name}, {}", declaration.body.layout().size)?;
        if let Body::Struct(fields) = &declaration.body {
            for (field, offset) in declarations::offsets(fields).filter(|(field, _)| field.is_public) {
                write!(text, ", {}: {offset}", field.name)?;
            }
        }
        text += " }\n";
    }
    Ok(text)
}
