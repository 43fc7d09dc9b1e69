//! Markdown tables, padded so that they also read well in a terminal.

use std::fmt;

/// A table under a heading and a caption. One with no rows prints nothing at all.
pub struct Table {
    title: String,
    caption: String,
    /// How many columns, from the left, hold text rather than numbers.
    text_columns: usize,
    /// The header, and then the body.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(
        title: &str,
        caption: &str,
        text: &[&str],
        numbers: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let header = text
            .iter()
            .map(|&name| name.into())
            .chain(numbers.into_iter().map(Into::into));
        Self {
            title: title.into(),
            caption: caption.into(),
            text_columns: text.len(),
            rows: vec![header.collect()],
        }
    }

    /// Adds a row, unless it has no number.
    pub fn row(&mut self, text: &[&str], numbers: impl IntoIterator<Item = Option<String>>) {
        let numbers: Vec<_> = numbers.into_iter().collect();
        assert_eq!(text.len() + numbers.len(), self.rows[0].len());
        if numbers.iter().any(Option::is_some) {
            let numbers = numbers.into_iter().map(Option::unwrap_or_default);
            self.rows.push(
                text.iter()
                    .map(|&cell| cell.into())
                    .chain(numbers)
                    .collect(),
            );
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.len() == 1 {
            return Ok(());
        }
        writeln!(f, "\n## {}\n\n{}\n", self.title, self.caption)?;
        let width = |column: usize| {
            self.rows
                .iter()
                .map(|row| row[column].chars().count())
                .fold(2, usize::max)
        };
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        let rule = widths.iter().enumerate().map(|(column, width)| {
            "-".repeat(width - 1) + if column < self.text_columns { "-" } else { ":" }
        });
        for row in [&self.rows[0], &rule.collect()]
            .into_iter()
            .chain(&self.rows[1..])
        {
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                match column < self.text_columns {
                    true => write!(f, "| {cell:<width$} ")?,
                    false => write!(f, "| {cell:>width$} ")?,
                }
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}
