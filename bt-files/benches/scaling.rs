//! Shows that a file is read, checked and resolved in time linear in its size.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bt_files::Format;

const SIZES: [u32; 3] = [1_000, 10_000, 40_000];
const RUNS: usize = 15;

/// About this many nodes, in groups of five that each have a name and a variable of their own.
fn file(nodes: u32, format: Format) -> String {
    let groups: Vec<_> = (0..nodes / 5)
        .map(|index| {
            format!(
                "{{type: sequence, name: étape {index}, nodes: [{{type: compare, variable: v{index}, value: 1}}, \
                 {{type: retry, count: 3, node: {{type: moveTo, goal: {{v{index}}}}}}}, {{type: wait, duration: 2s}}]}}"
            )
        })
        .collect();
    let text = format!("{{type: selector, nodes: [{}]}}", groups.join(", "));
    let converted = bt_files::read_text("tree.yaml", &text).and_then(|document| document.convert(format));
    converted.expect("the generated tree is valid").text
}

fn best_time(text: &str) -> Duration {
    let time = |_| {
        let start = Instant::now();
        let document = bt_files::read_text("tree", black_box(text));
        black_box(document.and_then(|document| document.resolve(None, None))).expect("the tree is valid");
        start.elapsed()
    };
    (0..RUNS).map(time).min().unwrap_or_default()
}

fn main() {
    println!("format   nodes      time   time per node, against that of {} nodes", SIZES[0]);
    for format in [Format::Json, Format::Yaml, Format::Xml] {
        let times = SIZES.map(|nodes| best_time(&file(nodes, format)));
        for (nodes, time) in SIZES.into_iter().zip(times) {
            let ratio = (time / nodes).div_duration_f64(times[0] / SIZES[0]);
            println!("{:<6} {nodes:>7} {time:>9.1?}   {ratio:.2}", format!("{format:?}"));
        }
    }
}
