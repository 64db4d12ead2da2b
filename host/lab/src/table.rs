//! Rows of figures, for the terminal and for CSV.

use std::fmt;

/// A table with a title.
#[derive(Clone, Debug)]
pub struct Table {
    /// A word for its file.
    pub name: &'static str,
    /// A line for people.
    pub title: &'static str,
    /// The headings.
    pub columns: &'static [&'static str],
    /// A cell for each heading.
    pub rows: Vec<Vec<String>>,
}

/// A row of values of any kind.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

/// Text from a file's name or from a server, with nothing in it that could break a row, a terminal or XML.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The same as a cell of CSV that no spreadsheet takes for a formula.
pub(crate) fn inert_cell(text: &str) -> String {
    let line = one_line(text);
    if line.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{line}") } else { line }
}

impl Table {
    /// The cell under a heading, in the first row that begins with these cells.
    pub fn cell(&self, key: &[&str], column: &str) -> Option<&str> {
        let row = self.rows.iter().find(|row| row.iter().zip(key).all(|(cell, wanted)| cell == wanted))?;
        Some(&row[self.columns.iter().position(|heading| *heading == column)?])
    }
}

/// Columns of numbers are set flush right.
impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings: Vec<String> = self.columns.iter().map(|heading| heading.replace('_', " ")).collect();
        let lines = || [&headings].into_iter().chain(&self.rows);
        let shape = |column: usize| {
            let is_numeric = self.rows.iter().all(|row| row[column].is_empty() || row[column].parse::<f64>().is_ok());
            (lines().map(|row| row[column].chars().count()).max().unwrap_or(0), is_numeric)
        };
        let shapes: Vec<(usize, bool)> = (0..headings.len()).map(shape).collect();
        writeln!(formatter, "{}", self.title)?;
        for row in lines() {
            let pad = |(cell, &(width, is_numeric))| {
                if is_numeric { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
            };
            writeln!(formatter, "{}", row.iter().zip(&shapes).map(pad).collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
