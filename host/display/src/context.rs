//! What both kinds of output ask of OpenGL.

use std::fmt::Display;
use std::num::NonZeroU32;

use glutin::config::{ColorBufferType, ConfigTemplateBuilder, GlConfig};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use temblor_scene::{OutputError, Size};

/// Words an error as `what: cause`.
pub(crate) fn failed<Cause: Display>(what: &'static str) -> impl Fn(Cause) -> OutputError {
    move |cause| OutputError(format!("{what}: {cause}"))
}

/// The width and the height, as surfaces take them.
pub(crate) fn sides(size: Size) -> [NonZeroU32; 2] {
    [size.width, size.height].map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN))
}

pub(crate) fn core_profile() -> ContextAttributesBuilder {
    ContextAttributesBuilder::new()
        .with_profile(GlProfile::Core)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
}

/// Eight bits a colour and 24 of depth, at the least.
pub(crate) fn template() -> ConfigTemplateBuilder {
    ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(24).with_stencil_size(0)
}

/// Orders configurations, plainest first. Drivers list the deepest colour first, and alpha would let a desktop show
/// through the window.
pub(crate) fn extras(config: &impl GlConfig) -> (bool, bool, u8, u8, u8) {
    let eight_bit = ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 };
    let unusual_color = config.color_buffer_type() != Some(eight_bit);
    (unusual_color, !config.hardware_accelerated(), config.num_samples(), config.alpha_size(), config.depth_size())
}
