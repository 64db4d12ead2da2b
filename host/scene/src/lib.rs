//! Assets, the visibility worker, frames and the renderer loader.
