//! The layouts that the C header asserts.
//!
//! Written by `cargo xtask codegen` from the declarations in sdk/renderer/src. Do not edit it.
#![cfg(target_pointer_width = "64")]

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

layout! { Vec2, 8, x: 0, y: 4 }
layout! { Vec3, 12, x: 0, y: 4, z: 8 }
layout! { Mat3, 36, x_axis: 0, y_axis: 12, z_axis: 24 }
layout! { ImageId, 4 }
layout! { MaterialId, 4 }
layout! { MeshId, 4 }
layout! { StructSize, 4 }
layout! { Wrap, 4 }
layout! { Rgba, 4 }
layout! { Slice<Rgba>, 16 }
layout! { Image, 32, size: 0, width: 4, height: 8, wrap: 12, texels: 16 }
layout! { Slice<u8>, 16 }
layout! { Lightmaps, 48, size: 0, side: 4, pages: 8, texels: 16, excess: 32 }
layout! { Vertex, 52, position: 0, normal: 12, texture: 24, lightmap: 32, color: 40, light_styles: 44, lightmap_page: 48 }
layout! { Slice<Vertex>, 16 }
layout! { Slice<u32>, 16 }
layout! { PoseVertex, 8, position: 0, normal: 6 }
layout! { Slice<PoseVertex>, 16 }
layout! { Mesh, 72, size: 0, pose_scale: 4, vertices: 8, indexes: 24, poses: 40, excess: 56 }
layout! { Rect, 16, x: 0, y: 4, width: 8, height: 12 }
layout! { Projection, 20 }
layout! { Plane, 16, normal: 0, distance: 12 }
layout! { Span, 8, first: 0, count: 4 }
layout! { View, 120, time: 0, rect: 8, origin: 24, axes: 36, projection: 72, clip_plane: 92, mirrored: 108, draws: 112 }
layout! { List<View>, 24 }
layout! { Pass, 8 }
layout! { DepthRange, 4 }
layout! { Draw, 36, material: 0, pass: 4, mesh: 12, instance: 16, time_offset: 20, depth_range: 24, surfaces: 28 }
layout! { List<Draw>, 24 }
layout! { Slice<Span>, 16 }
layout! { Instance, 108, origin: 0, axes: 12, poses: 48, pose_mix: 56, color: 60, scroll: 64, ambient: 72, directed: 84, light_direction: 96 }
layout! { List<Instance>, 24 }
layout! { Fog, 32, color: 0, opaque_depth: 12, surface: 16 }
layout! { List<Fog>, 24 }
layout! { Light, 32, origin: 0, radius: 12, color: 16, additive: 28 }
layout! { List<Light>, 24 }
layout! { Slice<f32>, 16 }
layout! { Options, 40, size: 0, gamma: 4, intensity: 8, light_scale: 12, light_ceiling: 16, render_scale: 20, samples: 24, anisotropy: 28, show_triangles: 32, point_sampling: 33, retro: 34, separate_stages: 35, target_rate: 36 }
layout! { Film, 16, image: 0, picture: 4, texels: 8 }
layout! { List<Film>, 24 }
layout! { Tally, 16, draws: 0, triangles: 4, binds: 8, calls: 12 }
layout! { Frame, 264, size: 0, width: 4, height: 8, views: 16, draws: 40, surfaces: 64, instances: 80, fogs: 104, lights: 128, vertices: 152, indexes: 168, light_styles: 184, options: 200, world_views: 208, films: 216, film_texels: 240, tally: 256 }
layout! { Cull, 4 }
layout! { Waveform, 4 }
layout! { Wave, 20, form: 0, base: 4, amplitude: 8, phase: 12, frequency: 16 }
layout! { Deform, 36 }
layout! { Few<Deform, 3>, 112 }
layout! { Few<ImageId, 16>, 68 }
layout! { Source, 76 }
layout! { TcGen, 28 }
layout! { TcMod, 28 }
layout! { Few<TcMod, 4>, 116 }
layout! { ColorGen, 24 }
layout! { AlphaGen, 24 }
layout! { FogFade, 4 }
layout! { AlphaTest, 4 }
layout! { BlendFactor, 4 }
layout! { Blend, 8, source: 0, destination: 4 }
layout! { DepthTest, 4 }
layout! { Stage, 292, source: 0, tc_gen: 76, tc_mods: 104, color: 220, alpha: 244, fog_fade: 268, alpha_test: 272, blend: 276, depth_test: 284, depth_write: 288 }
layout! { List<Stage>, 24 }
layout! { Material, 152, size: 0, cull: 4, polygon_offset: 8, deforms: 12, stages: 128 }
layout! { Device, 56, size: 0, max_image_side: 4, name: 8, vendor: 24, version: 40 }
layout! { HostTable, 40, size: 0, context: 8, report: 16, describe: 24, gl_function: 32 }
layout! { RendererTable, 80, size: 0, version: 4, canvas: 8, create: 16, destroy: 24, clear_assets: 32, add_image: 40, add_material: 48, add_mesh: 56, set_lightmaps: 64, draw: 72 }
layout! { Entry, 8 }
layout! { Canvas, 4 }
layout! { Level, 4 }
