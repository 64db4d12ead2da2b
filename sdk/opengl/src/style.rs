//! Where a renderer may change the look.

/// GLSL that sets a renderer apart. With none, the game looks as its materials say.
pub trait Style {
    /// Two functions for the fragment programs of solid things: not 2D, sky, glass or flames.
    ///
    /// - `vec4 styled_image(sampler2D image, vec2 at)` samples an image.
    /// - `vec3 styled_light(vec3 light)` changes the light of a lightmap, or of a vertex once it is interpolated.
    const SOLIDS: Option<&str> = None;

    /// A whole fragment program. It runs over each view of the world once the solid things are drawn, and what it
    /// writes is mixed in by its alpha. Fog, glass and flames come after it. It may read:
    ///
    /// - `uniform sampler2D depths`, the depth buffer, at `gl_FragCoord`;
    /// - `uniform vec4 fragment_inputs[1]`: the near and far depths, and the side of a pixel at a depth of 1.
    const OVER_SOLIDS: Option<&str> = None;
}
