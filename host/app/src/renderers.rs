//! The renderers that can be picked by name.

use anyhow::{Context, Result};
use temblor_scene::{RendererCode, RendererSource};
use temblor_services::Folders;

pub(crate) const DEFAULT: &str = "gl";

pub(crate) fn names() -> String {
    temblor_bundle::RENDERERS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

pub(crate) fn find(wanted: &str) -> Result<RendererSource> {
    let found = temblor_bundle::RENDERERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    let &(name, library) =
        found.with_context(|| format!("there is no renderer named {wanted:?}; there are {}", names()))?;
    let cache = Folders::cache().context("there is no cache folder to unpack the renderer into: set XDG_CACHE_HOME")?;
    Ok(RendererSource { name: name.into(), code: RendererCode::Embedded(library), cache: cache.join("renderers") })
}
