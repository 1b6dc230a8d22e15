//! What a section found, and how it is shown.

pub mod chart;
mod page;
mod ratio;
mod table;

pub use page::Page;
pub use ratio::Ratio;
pub use table::Table;

#[derive(Default)]
pub struct Report {
    pub ratios: Vec<Ratio>,
    /// The figures behind the ratios, as blocks of Markdown.
    pub details: Vec<String>,
    /// An SVG image.
    pub chart: Option<String>,
}

impl Report {
    pub fn markdown(&self) -> String {
        let mut blocks = vec![ratio::table(&self.ratios).to_string()];
        blocks.extend(self.details.iter().cloned());
        let blocks = blocks.iter().map(|block| block.trim_end());
        blocks.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

/// Three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}")
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{} ns", figure(seconds * 1e9)),
        ..1e-3 => format!("{} µs", figure(seconds * 1e6)),
        ..1.0 => format!("{} ms", figure(seconds * 1e3)),
        _ => format!("{} s", figure(seconds)),
    }
}

pub fn size(bytes: f64) -> String {
    match bytes {
        ..1e3 => format!("{bytes:.0} B"),
        _ => format!("{} kB", figure(bytes / 1e3)),
    }
}
