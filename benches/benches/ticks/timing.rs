//! Interleaved rounds, of which the best counts: noise only ever adds time.

use std::time::{Duration, Instant};

use bt_benches::{Agents, Workload};

const TICKS_PER_ROUND: usize = 300_000;
/// Slow contestants get shorter rounds, and then fewer, to stay near this much time a round.
const ROUND_LIMIT: Duration = Duration::from_millis(20);
/// New agents all take the same path, which would flatter the first rounds.
const WARM_UP_FRAMES: usize = 60;
const WARM_UP_TICKS: usize = 20_000;

struct Runner {
    agents: Box<dyn Agents>,
    frames: usize,
    plays_one_round_in: usize,
    best: Duration,
}

fn time(agents: &mut dyn Agents, frames: usize) -> Duration {
    let start = Instant::now();
    agents.run(frames);
    start.elapsed()
}

/// Nanoseconds per tick for each contestant, with the call, the world's update and the leaves.
pub(crate) fn best_times(workload: &Workload, rounds: usize) -> Vec<f64> {
    let mut runners: Vec<_> = (workload.contestants.iter())
        .map(|contestant| warm_up(contestant.spawn(workload.agents), workload.agents))
        .collect();
    // Quick workloads play on, or one spell of noise could cover all their rounds.
    let end = Instant::now() + ROUND_LIMIT * u32::try_from(rounds).unwrap_or(u32::MAX);
    for round in (0..).take_while(|&round| round < rounds || Instant::now() < end) {
        for runner in &mut runners {
            if round % runner.plays_one_round_in == 0 {
                runner.best = runner.best.min(time(&mut *runner.agents, runner.frames));
            }
        }
    }
    let per_tick = |runner: &Runner| runner.best.as_secs_f64() * 1e9 / (runner.frames * workload.agents) as f64;
    runners.iter().map(per_tick).collect()
}

fn warm_up(mut agents: Box<dyn Agents>, count: usize) -> Runner {
    let frames = WARM_UP_FRAMES.max(WARM_UP_TICKS / count);
    let frame = (time(&mut *agents, frames).as_nanos() / frames as u128).max(1);
    let fit = usize::try_from(ROUND_LIMIT.as_nanos() / frame).unwrap_or(usize::MAX);
    Runner {
        agents,
        frames: (TICKS_PER_ROUND / count).max(WARM_UP_FRAMES.min(fit / 10)).min(fit).max(1),
        plays_one_round_in: usize::try_from(frame / ROUND_LIMIT.as_nanos()).unwrap_or(usize::MAX).clamp(1, 8),
        best: Duration::MAX,
    }
}
