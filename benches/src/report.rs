//! Runs engines in turn, and prints their medians.

use crate::Options;
use crate::measure::Sample;

pub struct Engine<'a> {
    pub name: String,
    /// How many times this engine's rate Weirline's should be.
    pub target: Option<f64>,
    pub run: Box<dyn Fn() -> Sample + 'a>,
}

impl<'a> Engine<'a> {
    pub fn new(name: impl Into<String>, target: Option<f64>, run: impl Fn() -> Sample + 'a) -> Engine<'a> {
        Engine { name: name.into(), target, run: Box::new(run) }
    }
}

/// Weirline is the first engine. The runs are interleaved, so that a change in the machine's load hits all alike.
pub fn compare(title: &str, mut engines: Vec<Engine>, options: &Options) {
    engines.retain(|engine| options.wants(&engine.name));
    let mut samples = vec![Vec::new(); engines.len()];
    for run in 1..=options.runs {
        for (engine, samples) in engines.iter().zip(&mut samples) {
            let sample = (engine.run)();
            eprintln!("run {run}, {}: {:.0} per CPU second", engine.name, sample.records_per_cpu_second);
            samples.push(sample);
        }
    }

    println!("\n{title}\n");
    println!("| Engine | Records per CPU second | Range | Wall clock | Memory | Weirline's lead | Target |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let rates = |samples: &[Sample]| sorted(samples.iter().map(|sample| sample.records_per_cpu_second));
    let ours = median(&rates(&samples[0]));
    for (engine, samples) in engines.iter().zip(&samples) {
        let (rates, walls) = (rates(samples), sorted(samples.iter().filter_map(|sample| sample.wall_seconds)));
        let range = format!("{} to {}", thousands(rates[0]), thousands(rates[rates.len() - 1]));
        let wall = if walls.is_empty() { String::new() } else { format!("{:.1} s", median(&walls)) };
        let memory = samples.iter().map(|sample| sample.memory_mib).fold(0.0, f64::max);
        let (rate, target) = (median(&rates), engine.target.map(|target| format!("{target}x")).unwrap_or_default());
        println!(
            "| {} | {} | {range} | {wall} | {memory:.0} MiB | {:.2}x | {target} |",
            engine.name,
            thousands(rate),
            ours / rate
        );
    }
}

pub fn sorted(figures: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut figures: Vec<f64> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures
}

pub fn median(sorted: &[f64]) -> f64 {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

pub fn thousands(rate: f64) -> String {
    match (rate / 1000.0).round() as u64 {
        count @ 1000.. => format!("{},{:03},000", count / 1000, count % 1000),
        count => format!("{count},000"),
    }
}
