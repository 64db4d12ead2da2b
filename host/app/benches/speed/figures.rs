//! Repeated measurements, and the tables that show them.

use std::fmt;

/// The results of some rounds, in rising order. It shows as the median, with the least and the most.
#[derive(Clone)]
pub(crate) struct Sample(Vec<f64>);

impl Sample {
    pub(crate) fn of(results: impl IntoIterator<Item = f64>) -> Self {
        let mut results: Vec<f64> = results.into_iter().collect();
        results.sort_by(f64::total_cmp);
        Self(results)
    }

    pub(crate) fn median(&self) -> f64 {
        f64::midpoint(self.0[(self.0.len() - 1) / 2], self.0[self.0.len() / 2])
    }

    /// The ratio of the medians.
    pub(crate) fn over(&self, other: &Self) -> String {
        format!("{:.2}", self.median() / other.median())
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (median, least, most) = (self.median(), self.0[0], self.0[self.0.len() - 1]);
        let decimals = (2.0 - median.log10().floor()).clamp(0.0, 3.0) as usize;
        write!(formatter, "{median:.decimals$} ({least:.decimals$} to {most:.decimals$})")
    }
}

/// Measures every case in each round, so that a busy minute on the machine falls on all alike.
pub(crate) fn in_turn<Case, const FIGURES: usize>(
    rounds: usize,
    cases: &[Case],
    mut measure: impl FnMut(&Case) -> [f64; FIGURES],
) -> Vec<[Sample; FIGURES]> {
    let rounds: Vec<Vec<_>> = (0..rounds).map(|_| cases.iter().map(&mut measure).collect()).collect();
    let sample = |case: usize, figure: usize| Sample::of(rounds.iter().map(|round| round[case][figure]));
    (0..cases.len()).map(|case| std::array::from_fn(|figure| sample(case, figure))).collect()
}

/// Starts a table in Markdown.
pub(crate) fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// The number that follows `label` in a line.
pub(crate) fn number_after(label: &str, line: &str) -> f64 {
    let word = line.split_once(label).and_then(|(_, rest)| rest.split([' ', ',', ';']).find(|word| !word.is_empty()));
    word.and_then(|word| word.parse().ok()).unwrap_or_else(|| panic!("no number follows {label:?} in {line:?}"))
}
