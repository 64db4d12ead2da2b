//! How good a bot is.

/// The limits of a bot's eyes and hands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    /// Milliseconds from seeing an enemy to firing.
    pub reaction_time: i32,
    /// The fastest that it turns, in degrees a second.
    pub turn_rate: f32,
    /// Seconds that it takes to notice that its target has changed direction.
    pub tracking_lag: f32,
    /// Degrees by which its aim wanders.
    pub unsteadiness: f32,
    /// The share of a missile's flight time that it allows for.
    pub lead: f32,
    /// The whole angle in which it notices an enemy, in degrees.
    pub field_of_view: f32,
    /// From 0 to 1: how much it strafes and jumps in a fight.
    pub agility: f32,
}

impl Skill {
    /// From 1, a beginner, to 5, a veteran. Other numbers count as the nearer of those.
    pub fn level(level: i32) -> Self {
        let share = (level.clamp(1, 5) - 1) as f32 / 4.0;
        let between = |worst: f32, best: f32| worst + (best - worst) * share;
        Self {
            reaction_time: between(850.0, 220.0) as i32,
            turn_rate: between(220.0, 720.0),
            tracking_lag: between(0.42, 0.17),
            unsteadiness: between(8.5, 2.0),
            lead: between(0.2, 0.9),
            field_of_view: between(95.0, 125.0),
            agility: between(0.1, 1.0),
        }
    }
}
