use std::collections::BTreeSet;

use bt_runtime::Status::Running;

use crate::forest::Plan;
use crate::play::{Answer, Report, Reports};
use crate::{compiled, each_step};

#[test]
fn the_description_has_each_node_under_its_parent() {
    for (plan, make) in compiled::all() {
        let described: Vec<_> = (make().description().nodes())
            .map(|node| (node.id as usize, node.parent.map(|id| id as usize), node.kind.keyword().to_owned()))
            .collect();
        let planned: Vec<_> =
            (plan.nodes.iter().enumerate()).map(|(id, node)| (id, node.parent, node.kind.keyword())).collect();
        assert_eq!(described, planned, "{}", plan.name);
    }
}

#[test]
fn an_observer_hears_of_each_node_what_the_reference_did_and_changes_nothing() {
    each_step(6, |pair| {
        let (mut heard, mut expected) = (Reports::default(), Reports::default());
        let frame = pair.player.advance(&mut *pair.tree, Some(&mut heard));
        pair.place.same(&frame, &pair.reference_player.advance(&mut pair.reference, Some(&mut expected)));
        heard.0.sort_by_key(|&(id, _)| id);
        expected.0.sort_by_key(|&(id, _)| id);
        pair.place.same(&heard.0, &expected.0);
    });
}

fn with_ancestors(plan: &Plan, tips: Vec<usize>) -> BTreeSet<usize> {
    let line = |tip| std::iter::successors(Some(tip), |&id: &usize| plan.nodes[id].parent);
    tips.into_iter().flat_map(line).collect()
}

#[test]
fn reports_nest_and_leave_open_the_nodes_that_are_running() {
    each_step(6, |pair| {
        let (plan, mut heard) = (pair.place.plan, Reports::default());
        let mut open = with_ancestors(plan, pair.tree.running());
        let frame = pair.player.advance(&mut *pair.tree, Some(&mut heard));
        for &(id, report) in &heard.0 {
            let node = &plan.nodes[id];
            let nests = match report {
                Report::Start => node.parent.is_none_or(|parent| open.contains(&parent)) && open.insert(id),
                Report::Result(Running) => open.contains(&id),
                _ => !node.children.iter().any(|child| open.contains(child)) && open.remove(&id),
            };
            pair.place.require(nests, || format!("{report:?} of {id} is out of turn in {heard:?}"));
        }
        if let Answer::Status(status) = frame.answer {
            pair.place.same(&heard.0.last(), &Some(&(0, Report::Result(status))));
            pair.place.same(&open, &with_ancestors(plan, frame.running));
        }
    });
}
