//! Bar charts of speed-ups: a group for each workload, and in it a bar for each layout.

use crate::Workload;

use super::Ratio;
use crate::bodies::Layout;

const COLOURS: [&str; 5] = ["#12436d", "#28a197", "#f46a25", "#801650", "#a285d1"];
const PANEL_WIDTH: f64 = 440.0;
const LABEL_WIDTH: f64 = 90.0;
const LONGEST_BAR: f64 = 300.0;
const TOP: f64 = 60.0;
const BAR: f64 = 12.0;
const GROUP: f64 = BAR * (Layout::ALL.len() + 1) as f64;
const BOTTOM: f64 = TOP + GROUP * Workload::ALL.len() as f64;

pub struct Panel<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub series: &'a [(Layout, Ratio)],
}

pub fn draw(panels: &[Panel]) -> String {
    let (width, height) = (PANEL_WIDTH * panels.len() as f64, BOTTOM + 50.0);
    let mut svg = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="12" fill="#222">"##
        ),
        "<title>How many times as fast as the fastest peer, by workload and layout</title>".into(),
        rectangle(0.0, 0.0, width, height, "#fff"),
    ];
    for (index, panel) in panels.iter().enumerate() {
        svg.extend(draw_panel(panel, index as f64 * PANEL_WIDTH + LABEL_WIDTH));
    }
    for layout in Layout::ALL {
        let (x, y) = (LABEL_WIDTH + 100.0 * layout as usize as f64, BOTTOM + 24.0);
        svg.push(rectangle(x, y, BAR, BAR, COLOURS[layout as usize]));
        svg.push(text(x + BAR + 6.0, y + 10.0, "", layout.name()));
    }
    svg.join("\n") + "\n</svg>\n"
}

fn draw_panel(panel: &Panel, left: f64) -> Vec<String> {
    let cells = |(_, ratio): &(Layout, Ratio)| Workload::ALL.map(|workload| ratio.cell(workload));
    let highest = (panel.series.iter().flat_map(cells).flatten()).fold(1.0, f64::max);
    let unit = LONGEST_BAR / highest;
    let mut svg = vec![
        text(
            left,
            24.0,
            r#"font-size="16" font-weight="bold""#,
            panel.title,
        ),
        text(left, 42.0, "", panel.subtitle),
    ];
    for (index, workload) in Workload::ALL.into_iter().enumerate() {
        let top = TOP + GROUP * index as f64;
        let label = |y, label| text(left - 8.0, top + y, r#"text-anchor="end""#, label);
        svg.push(label(34.0, workload.name()));
        if workload.is_hold_out() {
            svg.push(label(48.0, "(hold-out)"));
        }
        for &(layout, ref ratio) in panel.series {
            let Some(value) = ratio.cell(workload) else {
                continue;
            };
            let (y, length) = (top + BAR * layout as usize as f64, value * unit);
            svg.push(rectangle(
                left,
                y,
                length,
                BAR - 1.0,
                COLOURS[layout as usize],
            ));
            let figure = format!("{value:.1}×");
            svg.push(text(
                left + length + 4.0,
                y + 9.0,
                r#"font-size="10""#,
                &figure,
            ));
        }
    }
    svg.push(rectangle(left + unit, TOP - 4.0, 1.0, BOTTOM - TOP, "#999"));
    svg.push(text(
        left + unit,
        BOTTOM + 9.0,
        r#"text-anchor="middle""#,
        "peer",
    ));
    svg
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, fill: &str) -> String {
    format!(
        r#"<rect x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" fill="{fill}"/>"#
    )
}

fn text(x: f64, y: f64, style: &str, text: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" {style}>{text}</text>"#)
}
