//! The nodes that run one child of several.

use bt_runtime::{Random, Status};

use super::Reference;
use crate::forest::Kind;
use crate::world::World;

pub(super) fn draw_below(limit: usize, world: &mut World) -> usize {
    usize::try_from((u64::from(world.random_u32()) * limit as u64) >> 32).unwrap()
}

impl Reference<'_> {
    pub(super) fn tick_choice(&mut self, id: usize, fresh: bool, world: &mut World) -> Status {
        if fresh || self.plan.nodes[id].kind.is_reactive_choice() {
            let chosen = self.choose(id, world).and_then(|arm| self.children(id).get(arm));
            self.run(id).order = chosen.copied().into_iter().collect();
        }
        let Some(&child) = self.run(id).order.first() else {
            return Status::Failure;
        };
        // An arm that is one leaf or subtree takes its arguments before the old arm is halted.
        if !matches!(self.plan.nodes[child].kind, Kind::Leaf(..) | Kind::Subtree { .. }) {
            self.halt_siblings(child, world);
        }
        self.tick_node(child, world)
    }

    pub(super) fn halt_other_arms(&mut self, id: usize, world: &mut World) {
        let parent = self.plan.nodes[id].parent;
        if parent.is_some_and(|parent| self.plan.nodes[parent].kind.is_reactive_choice()) {
            self.halt_siblings(id, world);
        }
    }

    fn choose(&mut self, id: usize, world: &mut World) -> Option<usize> {
        let count = self.children(id).len();
        match &self.plan.nodes[id].kind {
            Kind::Random { weights: None } => Some(draw_below(count, world)),
            Kind::Random { weights: Some(weights) } => {
                let mut tickets = Vec::new();
                for (arm, weight) in weights.iter().enumerate() {
                    tickets.extend((0..weight.unwrap_or_else(|| world.count(id))).map(|_| arm));
                }
                tickets.get(draw_below(tickets.len(), world)).copied()
            }
            Kind::Utility { scores, .. } => {
                let evaluate = |score: &Option<u32>| score.map_or_else(|| world.score(id).into(), f64::from);
                let scores: Vec<f64> = scores.iter().map(evaluate).collect();
                scores.iter().position(|score| !score.is_nan() && !scores.iter().any(|other| other > score))
            }
            Kind::If { tests, .. } => {
                Some(tests.iter().position(|&test| self.test(id, test, world)).unwrap_or(tests.len()))
            }
            Kind::IfLet { .. } => {
                let found = world.maybe(id);
                self.run(id).bound = found.unwrap_or_default();
                Some(found.is_none().into())
            }
            Kind::Match { .. } => {
                self.run(id).bound = world.pick(id, count.try_into().unwrap());
                Some(self.run(id).bound as usize)
            }
            Kind::Events { .. } => {
                let root = self.current.map_or(1, |current| current.root);
                self.children(id).iter().position(|&child| child == root)
            }
            kind => unreachable!("{kind:?} is not a choice"),
        }
    }
}
