//! The README's chart: speed against message size, on logarithmic axes.

use super::{Results, distinct, size};
use crate::peer::{self, Peer};
use crate::targets::{BCH, CRT, RS};
use crate::task::Operation;

const WIDTH: f64 = 1025.0;
const HEIGHT: f64 = 470.0;
const PLOT_WIDTH: f64 = 285.0;
const TOP: f64 = 45.0;
const BOTTOM: f64 = 395.0;
const LINE_HEIGHT: f64 = 14.0;

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Peers are grey.
const COLOURS: [&str; 5] = ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b8860b"];
const GREY: &str = "#666";
const DASHES: [&str; 4] = ["none", "7 3", "2 3", "9 3 2 3"];

/// One line. Its points are bytes and MB/s, smallest message first.
struct Series {
    label: &'static str,
    colour: &'static str,
    dashes: &'static str,
    points: Vec<(usize, f64)>,
}

fn series(results: &Results, ours: [&'static str; 5], peers: &[Peer]) -> Vec<Series> {
    let line = |name: &str, label, colour, dashes| {
        let measured = results
            .of(Operation::Encrypt)
            .filter(|m| m.task.subject == name);
        let mut points: Vec<_> = measured
            .map(|m| (m.task.bytes, 1000.0 * m.speed()))
            .collect();
        points.sort_by_key(|&(bytes, _)| bytes);
        Series {
            label,
            colour,
            dashes,
            points,
        }
    };
    let peers = peers
        .iter()
        .zip(DASHES)
        .map(|(peer, dashes)| line(peer.name, peer.label, GREY, dashes));
    let ours = ours
        .into_iter()
        .zip(COLOURS)
        .map(|(name, colour)| line(name, name, colour, "none"));
    peers
        .chain(ours)
        .filter(|series| !series.points.is_empty())
        .collect()
}

/// Maps the logarithms of values onto a range of pixels.
struct Axis {
    logs: (f64, f64),
    pixels: (f64, f64),
}

impl Axis {
    fn place(&self, value: f64) -> f64 {
        let fraction = (value.log10() - self.logs.0) / (self.logs.1 - self.logs.0).max(1e-9);
        self.pixels.0 + fraction * (self.pixels.1 - self.pixels.0)
    }
}

fn log_range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), log: f64| (low.min(log), high.max(log));
    values
        .map(f64::log10)
        .fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.1}' y='{y:.1}' {attributes}>{content}</text>\n")
}

fn rule((x1, y1): (f64, f64), (x2, y2): (f64, f64), colour: &str) -> String {
    format!("<path d='M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}' stroke='{colour}'/>\n")
}

fn grid(sizes: &[usize], x: &Axis, y: &Axis) -> String {
    let mut svg = String::new();
    for power in y.logs.0.ceil() as i32..=y.logs.1.floor() as i32 {
        let speed = 10f64.powi(power);
        let at = y.place(speed);
        let label = match power {
            3.. => format!("{} GB/s", speed / 1000.0),
            _ => format!("{speed} MB/s"),
        };
        svg += &rule((x.pixels.0, at), (x.pixels.1, at), "#e2e2e2");
        svg += &text(x.pixels.0 - 6.0, at + 4.0, "text-anchor='end'", &label);
    }
    let mut last_label = f64::NEG_INFINITY;
    for &bytes in sizes {
        let at = x.place(bytes as f64);
        svg += &rule((at, TOP), (at, BOTTOM), "#efefef");
        if at - last_label > 45.0 {
            svg += &text(at, BOTTOM + 17.0, "text-anchor='middle'", &size(bytes));
            last_label = at;
        }
    }
    svg + &text(
        x.pixels.0 + PLOT_WIDTH / 2.0,
        BOTTOM + 35.0,
        "text-anchor='middle'",
        "message size",
    )
}

fn panel(title: &str, mut all: Vec<Series>, left: f64, y: &Axis) -> String {
    if all.is_empty() {
        return String::new();
    }
    let mut sizes = distinct(
        all.iter()
            .flat_map(|series| &series.points)
            .map(|&(bytes, _)| bytes),
    );
    sizes.sort_unstable();
    let x = Axis {
        logs: log_range(sizes.iter().map(|&bytes| bytes as f64)),
        pixels: (left, left + PLOT_WIDTH),
    };
    let place = |&(bytes, speed): &(usize, f64)| (x.place(bytes as f64), y.place(speed));
    let mut svg =
        text(left, TOP - 18.0, "font-size='15' font-weight='bold'", title) + &grid(&sizes, &x, y);

    for Series {
        colour,
        dashes,
        points,
        ..
    } in &all
    {
        let width = if *colour == GREY { 1.3 } else { 2.4 };
        let points: Vec<_> = points
            .iter()
            .map(place)
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        svg += &format!(
            "<polyline points='{}' fill='none' stroke='{colour}' stroke-width='{width}' \
             stroke-dasharray='{dashes}' stroke-linejoin='round'/>\n",
            points.join(" ")
        );
    }

    // Each label stands at its line's end, moved down as far as it takes to clear the one above.
    let end = |series: &Series| place(&series.points[series.points.len() - 1]);
    all.sort_by(|a, b| end(a).1.total_cmp(&end(b).1));
    let mut at = f64::NEG_INFINITY;
    for series in &all {
        at = end(series).1.max(at + LINE_HEIGHT);
        svg += &rule(end(series), (x.pixels.1 + 12.0, at), series.colour);
        svg += &text(
            x.pixels.1 + 15.0,
            at + 4.0,
            &format!("fill='{}'", series.colour),
            series.label,
        );
    }
    svg
}

/// The chart as SVG, on a white ground so that it reads on a dark page too.
pub fn chart(results: &Results) -> String {
    let keystreams = series(
        results,
        [RS, "ggm-mlwr", CRT, BCH, "ggm-lwr"],
        &[peer::CHACHA20, peer::AES_128_CTR, peer::AES_128_CTR_SOFT],
    );
    let aeads = series(
        results,
        ["lae-rs", "lae-mlwr", "lae2", "lae3", "lae1"],
        &[
            peer::CHACHA20_POLY1305,
            peer::AES_256_GCM,
            peer::AES_256_GCM_SOFT,
            peer::AWS_LC_AES_256_GCM,
        ],
    );
    let speeds = keystreams
        .iter()
        .chain(&aeads)
        .flat_map(|series| &series.points);
    let (slowest, fastest) = log_range(speeds.map(|&(_, speed)| speed));
    let y = Axis {
        logs: (slowest - 0.1, fastest + 0.1),
        pixels: (BOTTOM, TOP),
    };

    let Results {
        backend, machine, ..
    } = results;
    let held = if machine.peers_held_to_avx2 {
        ", peers held to AVX2"
    } else {
        ""
    };
    let footer = format!(
        "One core of {} at {:.1} GHz; {backend} back end{held}. A new nonce for each message. Grey: {}.",
        machine.processor,
        machine.core_ghz,
        machine.peers[..machine.peers.len().min(2)].join(" and "),
    );
    [
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' \
             font-family='Helvetica, Arial, sans-serif' font-size='12' fill='#222'>\n\
             <title>Encryption speed against message size</title>\n\
             <rect width='{WIDTH}' height='{HEIGHT}' fill='#fff'/>\n"
        ),
        panel("Keystreams", keystreams, 68.0, &y),
        panel("Authenticated encryption", aeads, 555.0, &y),
        text(
            WIDTH / 2.0,
            HEIGHT - 12.0,
            "text-anchor='middle' font-size='11' fill='#555'",
            &footer,
        ),
        "</svg>\n".into(),
    ]
    .concat()
}
