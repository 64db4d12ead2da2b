//! What can go wrong. A missing or broken asset is not here: it gives handle 0 or a placeholder, and a warning.

use std::path::PathBuf;

use temblor_text::BString;

/// Why a [`Scene`](crate::Scene) could not do what it was asked.
#[derive(Clone, Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum SceneError {
    #[error("{}: cannot load this renderer: {cause}", file.display())]
    Library { file: PathBuf, cause: String },
    #[error("the renderer {name} failed: {cause}")]
    Renderer { name: String, cause: String },
    #[error("the renderer {name} needs OpenGL 3.3 ({cause})")]
    NoOpenGl { name: String, cause: String },
    #[error("the renderer {name} has not answered for {} s, and nothing can be drawn until it does", waited.as_secs())]
    Stuck { name: String, waited: std::time::Duration },
    #[error("{name}: the map has too many vertices or triangles to draw")]
    WorldTooLarge { name: BString },
    #[error("an entity of kind {0} cannot be drawn")]
    EntityKind(i32),
    #[error("cannot start the {name} thread: {cause}")]
    Thread { name: &'static str, cause: String },
}

/// Why an [`Output`](crate::Output) failed, in words for the player.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct OutputError(pub String);
