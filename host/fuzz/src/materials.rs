//! Material scripts and skins.

use temblor_formats::material::{Library, Map};
use temblor_formats::skin;

use crate::inputs::utf16;

const SCRIPT: &str = r#"textures/a // note
{
cull none
sort banner
polygonOffset
noMipMaps
surfaceparm nomarks
qer_editorimage a.tga
q3map_sun 1 1 1 100 30 60
skyParms env/a 512 -
fogParms ( 1 0 0 ) 256
deformVertexes wave 100 sin 0 3 0 1
deformVertexes move 0 0 1 noise 0 1 0 1
deformVertexes bulge 1 2 3
deformVertexes text1
{
animMap 5 a.tga "b c.tga"
blendFunc GL_SRC_ALPHA GL_ONE
rgbGen const ( 1 1 0 )
alphaGen portal 9
tcGen vector ( 1 0 0 ) ( 0 1 0 )
tcMod turb 0 1 0 1
tcMod transform 1 0 0 1 0 0
tcMod stretch square 1 1 0 1
}
{ /* light */
map $lightmap
alphaFunc GE128
depthFunc equal
}
{
videoMap a.roq
}
}
"#;

/// Parses every definition, and the same bytes as a skin.
pub fn read(input: &[u8]) -> bool {
    assert!(skin::parse(input).iter().all(|pair| !pair.surface.is_empty()));
    let mut library = Library::default();
    let mut is_sound = library.add_file(String::new(), input).is_empty();
    for name in library.names() {
        let (script, _) = library.script(name).expect("a definition that is listed");
        assert!(script.stages.len() <= 8 && script.sort.is_finite());
        assert!(
            !script
                .stages
                .iter()
                .any(|stage| matches!(&stage.map, Some(Map::Images { names, .. }) if names.is_empty()))
        );
        is_sound &= script.fault.is_none();
    }
    is_sound
}

/// A script with most keywords, also as UTF-16, and a skin.
pub fn seeds() -> Vec<Vec<u8>> {
    vec![SCRIPT.into(), utf16(SCRIPT), b"tag_head,h_head,models/a.tga".into()]
}
