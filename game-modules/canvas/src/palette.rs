//! The colours of the stock HUD and menus.

use crate::Color;

/// Leaves a picture as it is.
pub const WHITE: Color = [1.0; 4];
/// Ordinary text.
pub const TEXT: Color = [0.94, 0.94, 0.92, 1.0];
/// Labels and hints.
pub const MUTED: Color = [0.62, 0.65, 0.70, 1.0];
/// What is chosen, or one's own.
pub const ACCENT: Color = [1.0, 0.58, 0.14, 1.0];
/// Errors, and running out.
pub const DANGER: Color = [1.0, 0.26, 0.20, 1.0];
/// More than the usual maximum.
pub const SURPLUS: Color = [0.50, 0.80, 1.0, 1.0];
/// Behind everything.
pub const NIGHT: Color = [0.035, 0.04, 0.055, 1.0];
/// Behind text that stands over the game.
pub const PANEL: Color = [0.035, 0.04, 0.055, 0.6];
/// A faint line or surface on a dark ground.
pub const FAINT: Color = [1.0, 1.0, 1.0, 0.08];
