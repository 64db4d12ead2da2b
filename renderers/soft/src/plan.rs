//! A frame's draws as batches, with all worked out that is the same for every vertex of one.

use std::ops::Range;

use temblor_renderer::glam::{DMat4, DVec2, DVec3, IVec2, Mat4, Vec2, Vec3, Vec4};
use temblor_renderer::*;

use crate::assets::Assets;
use crate::geometry::Frustum;

#[derive(Default)]
pub(crate) struct Plan {
    /// Of the picture.
    pub(crate) size: IVec2,
    pub(crate) options: Options,
    pub(crate) batches: Vec<Batch>,
    pub(crate) steps: Vec<Step>,
    pub(crate) surfaces: Vec<Span>,
    /// In all batches.
    pub(crate) triangles: usize,
}

/// One pass of one draw.
pub(crate) struct Batch {
    /// Depth starts afresh where this changes.
    pub(crate) view: u32,
    /// The first meets the picture, once the others have been blended into it.
    pub(crate) steps: Range<usize>,
    pub(crate) blend: Blend,
    pub(crate) depth_test: DepthTest,
    pub(crate) depth_write: bool,
    /// Whether the first step's alpha test must be made to know what it hides.
    pub(crate) has_holes: bool,
    /// Its place among all the plan's.
    pub(crate) triangles: Range<usize>,
    pub(crate) surfaces: Span,
    pub(crate) mesh: MeshId,
    pub(crate) placement: Placement,
}

/// How a draw's vertices reach the picture.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// Its light is a share of the player's ceiling.
    pub(crate) instance: Instance,
    /// In the instance's space.
    pub(crate) eye: Vec3,
    /// Each with its progress.
    pub(crate) deforms: Few<(Deform, f32), 3>,
    /// To x and y in pixels, each times the depth; the depth; and the height over the view's clip plane.
    pub(crate) to_screen: Mat4,
    pub(crate) frustum: Frustum,
    /// With clockwise as the front, whatever the view.
    pub(crate) cull: Cull,
    /// Pixels are ranked by `x + y / depth`, and the greatest shows.
    pub(crate) rank: Vec2,
    pub(crate) polygon_offset: bool,
}

/// A stage at one moment.
pub(crate) struct Step {
    pub(crate) stage: Stage,
    pub(crate) fill: Fill,
    pub(crate) transform: TextureTransform,
    pub(crate) tint: Vec4,
    /// The fog that it shows or fades in, in the instance's space.
    pub(crate) fog: Option<Fog>,
    /// Whether its vertices' colours are light that the player's settings change.
    pub(crate) relights: bool,
    pub(crate) gains: Gains,
}

/// What a step's colour multiplies.
#[derive(Clone, Copy)]
pub(crate) enum Fill {
    White,
    Image(ImageId),
    Lightmap,
    StyledLightmap {
        layers: u32,
    },
    /// White, with its density as alpha.
    Fog(Fog),
    /// Its strength, as a grey. It is in the instance's space.
    Light(Light),
    /// White along the triangle's edges, and clear within.
    Outline,
}

/// A channel holds no more than 1, so brighter light is kept as a share of its ceiling and multiplied up late.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gains {
    pub(crate) on_fill: Option<f32>,
    pub(crate) on_product: Option<f32>,
    pub(crate) after_blending: Option<f32>,
}

/// The draw in hand.
struct Context<'a> {
    options: &'a Options,
    draw: &'a Draw,
    view: (u32, &'a View),
    time: f64,
    placement: Placement,
}

impl Plan {
    /// `size` is that of the picture to draw, which may be scaled from the frame's.
    pub(crate) fn make<'a>(
        &mut self,
        frame: &Frame<'a>,
        views: impl Iterator<Item = &'a View>,
        size: IVec2,
        assets: &Assets,
    ) {
        (self.size, self.options, self.triangles) = (size, *frame.options, 0);
        self.batches.clear();
        self.steps.clear();
        frame.surfaces[..].clone_into(&mut self.surfaces);

        let as_stored = Options::default();
        for (number, view) in (0..).zip(views) {
            let is_flat = view.projection == Projection::Flat;
            let options = if is_flat { &as_stored } else { frame.options };
            let camera = Camera::new(frame, view, size);
            let context = |draw: &'a Draw| {
                let time = view.time - f64::from(draw.time_offset);
                let placement = camera.place(draw, &assets.looks[draw.material.index()], frame, options, time);
                Context { options, draw, view: (number, view), time, placement }
            };
            for draw in frame.draws.span(view.draws) {
                self.add_draw(frame, &context(draw), &assets.looks[draw.material.index()]);
            }
            for draw in frame.draws.span(view.draws).filter(|draw| options.show_triangles && draw.pass.paints_stages())
            {
                let outline =
                    Stage { alpha_test: AlphaTest::AboveZero, ..overlay(Vec3::ONE, Blend::REPLACE, DepthTest::Always) };
                self.add_overlay(&context(draw), outline, Fill::Outline, None);
            }
        }
    }

    fn add_draw(&mut self, frame: &Frame, context: &Context, look: &Look) {
        let instance = &context.placement.instance;
        let fog = |number| {
            let fog = frame.fogs.at(number);
            Fog { surface: instance.local_plane(fog.surface), ..*fog }
        };
        let mut add_fog = |fog: Fog, depth_test| {
            self.add_overlay(context, overlay(fog.color, Blend::ALPHA, depth_test), Fill::Fog(fog), Some(fog));
        };
        match context.draw.pass {
            Pass::Fog(number) => add_fog(fog(number), DepthTest::Equal),
            Pass::FogVolume(number) => add_fog(fog(number), DepthTest::LessOrEqual),
            Pass::Stages => self.add_stages(context, look, None),
            Pass::FadedStages(number) => self.add_stages(context, look, Some(fog(number))),
            Pass::Light(number) => {
                let light = frame.lights.at(number);
                let blend = if light.additive { Blend::ADD } else { Blend::BRIGHTEN };
                let fill = Fill::Light(Light { origin: instance.local_point(light.origin), ..*light });
                self.add_overlay(context, overlay(light.color, blend, DepthTest::Equal), fill, None);
            }
        }
    }

    fn add_stages(&mut self, context: &Context, look: &Look, fog: Option<Fog>) {
        for pass in look.passes() {
            let first = self.steps.len();
            self.steps.extend(look.stages[pass].iter().map(|stage| context.step(stage, fog)));
            put_off_gains(&mut self.steps[first..]);
            self.add_batch(context, first);
        }
    }

    fn add_overlay(&mut self, context: &Context, stage: Stage, fill: Fill, fog: Option<Fog>) {
        self.steps.push(Step { fill, ..context.step(&stage, fog) });
        self.add_batch(context, self.steps.len() - 1);
    }

    /// It takes the steps from `first` on.
    fn add_batch(&mut self, &Context { draw, view: (number, view), placement, .. }: &Context, first: usize) {
        let (head, has_depth) = (&self.steps[first].stage, view.projection != Projection::Flat);
        let before = self.triangles;
        self.triangles +=
            self.surfaces[draw.surfaces.range()].iter().map(|span| span.count as usize / 3).sum::<usize>();
        self.batches.push(Batch {
            view: number,
            steps: first..self.steps.len(),
            blend: head.blend,
            depth_test: if has_depth { head.depth_test } else { DepthTest::Always },
            depth_write: has_depth && head.depth_write,
            has_holes: head.alpha_test != AlphaTest::None && (head.depth_write || head.blend == Blend::REPLACE),
            triangles: before..self.triangles,
            surfaces: draw.surfaces,
            mesh: draw.mesh,
            placement,
        });
    }
}

fn overlay(color: Vec3, blend: Blend, depth_test: DepthTest) -> Stage {
    Stage { color: ColorGen::Constant(color), blend, depth_test, depth_write: false, ..Stage::new(Source::White) }
}

impl Context<'_> {
    fn step(&self, stage: &Stage, fog: Option<Fog>) -> Step {
        let Self { options, time, placement: Placement { instance, .. }, .. } = self;
        let fill = match stage.source {
            Source::Lightmap => Fill::Lightmap,
            Source::StyledLightmap { layers } => Fill::StyledLightmap { layers },
            Source::White | Source::Images { .. } => stage.image(*time).map_or(Fill::White, Fill::Image),
        };
        let is_adjusted = [options.light_scale, options.light_ceiling] != [1.0; 2];
        let relights = is_adjusted && stage.color == ColorGen::Vertex && self.draw.mesh != MeshId::FRAME;
        let is_light = relights
            || stage.color == ColorGen::Diffuse
            || matches!(fill, Fill::Lightmap | Fill::StyledLightmap { .. });
        let gain = |factor: f32, applies: bool| (applies && factor != 1.0).then_some(factor);
        Step {
            stage: *stage,
            fill,
            transform: stage.texture_transform(*time, instance),
            tint: stage.tint(*time, instance),
            fog,
            relights,
            gains: Gains {
                on_fill: gain(options.intensity, matches!(fill, Fill::Image(_))),
                on_product: gain(options.light_ceiling, is_light),
                after_blending: None,
            },
        }
    }
}

/// Light that filters an image, or is filtered by one, must not be cut off at 1 before that.
fn put_off_gains(steps: &mut [Step]) {
    for number in 1..steps.len() {
        if steps[number].stage.blend == Blend::FILTER && steps[number].stage.alpha_test == AlphaTest::None {
            let beneath = if number == 1 { steps[0].gains.on_product.take() } else { None };
            let gains = &mut steps[number].gains;
            gains.after_blending =
                [gains.on_product.take(), beneath].into_iter().flatten().reduce(|one, other| one * other);
        }
    }
}

/// A view, in the picture that is being drawn.
struct Camera<'a> {
    view: &'a View,
    to_screen: DMat4,
    frustum: Frustum,
}

impl<'a> Camera<'a> {
    fn new(frame: &Frame, view: &'a View, size: IVec2) -> Self {
        let scale = size.as_dvec2() / DVec2::new(frame.width.into(), frame.height.into());
        let [x, y, width, height] = [view.rect.x, view.rect.y, view.rect.width, view.rect.height].map(f64::from);
        let corners =
            [DVec2::new(x, y), DVec2::new(x + width, y + height)].map(|corner| (corner * scale).round().as_ivec2());
        let mut rows = (DMat4::from_scale(DVec3::from((scale, 1.0))) * view.to_screen()).transpose();
        rows.w_axis = view.clip_plane.normal.extend(-view.clip_plane.distance).as_dvec4();
        let depths = match view.projection {
            Projection::Flat => 0.5..2.0,
            Projection::Perspective { near, far, .. } => near..far,
        };
        Self { view, to_screen: rows.transpose(), frustum: Frustum::new(corners, depths, size) }
    }

    fn place(&self, draw: &Draw, look: &Look, frame: &Frame, options: &Options, time: f64) -> Placement {
        let (instance, [nearest, farthest]) = (frame.instances.at(draw.instance), draw.depth_range.limits());
        let [ambient, directed] = [instance.ambient, instance.directed].map(|light| light / options.light_ceiling);
        Placement {
            instance: Instance { ambient, directed, ..*instance },
            eye: instance.local_point(self.view.origin),
            deforms: look.deforms.iter().map(|deform| (*deform, deform.progress(time))).collect(),
            to_screen: (self.to_screen * Mat4::from(instance.to_world()).as_dmat4()).as_mat4(),
            frustum: self.frustum,
            cull: match (look.cull, self.view.mirrored) {
                _ if self.view.projection == Projection::Flat => Cull::None,
                (Cull::Back, true) => Cull::Front,
                (Cull::Front, true) => Cull::Back,
                (cull, _) => cull,
            },
            rank: Vec2::new(1.0 - farthest, (farthest - nearest) * self.frustum.near()),
            polygon_offset: look.polygon_offset,
        }
    }
}
