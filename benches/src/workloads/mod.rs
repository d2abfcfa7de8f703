mod deep;
mod forager;
mod guard;
mod resume;
mod sleeping;
mod wide;

use crate::Workload;

/// Every workload, in the order of the table.
#[must_use]
pub fn workloads() -> Vec<Workload> {
    let rows = [
        ("guard", 1, guard::contestants()),
        ("guard_100k", 100_000, guard::contestants()),
        ("deep", 1, deep::contestants()),
        ("wide", 1, wide::contestants()),
        ("forager", 1, forager::contestants()),
        ("guard_1m", 1_000_000, guard::on_all_cores()),
        ("resume", 1, resume::contestants()),
        ("sleeping", 100_000, sleeping::contestants()),
        ("observed", 1, guard::observed()),
    ];
    rows.map(|(name, agents, contestants)| Workload { name, agents, contestants }).into()
}

#[test]
fn all_contestants_of_a_workload_do_the_same() {
    for workload in workloads() {
        workload.assert_equal_results(8, 1200);
    }
}
