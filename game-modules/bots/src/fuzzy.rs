//! Weights that change smoothly with an amount, so that no decision flips on one point of health.

/// Pairs of an amount and its weight, in rising amounts. Between two the weights mix; beyond the ends they stay.
pub(crate) struct Curve(pub &'static [(f32, f32)]);

impl Curve {
    pub(crate) fn at(&self, amount: f32) -> f32 {
        let above = self.0.partition_point(|&(threshold, _)| threshold <= amount);
        let [(low, from), (high, to)] = [above.saturating_sub(1), above.min(self.0.len() - 1)].map(|at| self.0[at]);
        if high > low { from + (to - from) * (amount - low) / (high - low) } else { from }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn weights_mix_between_thresholds_and_stay_beyond_them() {
        let curve = super::Curve(&[(10.0, 4.0), (20.0, 2.0), (40.0, 0.0)]);
        assert_eq!([0.0, 10.0, 15.0, 30.0, 40.0, 99.0].map(|amount| curve.at(amount)), [4.0, 4.0, 3.0, 1.0, 0.0, 0.0]);
    }
}
