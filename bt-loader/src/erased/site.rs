//! One use of a user's node in a file: how to build it, and how to call it with its ports.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bt_runtime::files::FileNode;
use bt_runtime::files::support::{AsControl, AsLeaf, Declaration, Request};
use bt_runtime::{Children, ClockShift, Status, Wake};

use super::data::coding;
use super::key::Keys;
use super::{Boxed, DataType, typed, typed_mut};
use crate::plan::{Op, Operand};
use crate::run::Machine;

/// What a file gives each key of one node.
#[derive(Default)]
pub(crate) struct Bindings {
    pub(crate) constants: Vec<(usize, Boxed)>,
    /// Read when the node starts.
    pub(crate) sources: Vec<Source>,
    /// Lent on every call: in this order, and taken back in reverse.
    pub(crate) ports: Vec<Binding>,
}

pub(crate) struct Source {
    pub(crate) key: usize,
    pub(crate) operand: Operand,
    pub(crate) same_type: bool,
}

pub(crate) struct Binding {
    pub(crate) key: usize,
    pub(crate) variable: usize,
    pub(crate) lending: Lending,
    pub(crate) writes: bool,
    pub(crate) port_type: Arc<dyn DataType>,
    pub(crate) variable_type: Arc<dyn DataType>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lending {
    Swap,
    /// For a variable that another port of the node may hold too.
    Copy,
    Convert,
}

/// A registered leaf or control type.
pub(crate) struct NodeType<C: ?Sized + 'static> {
    pub(crate) name: String,
    pub(crate) declaration: &'static Declaration,
    pub(crate) id: TypeId,
    pub(crate) is_control: bool,
    /// Each key's type and default.
    pub(crate) keys: Vec<(Arc<dyn DataType>, Option<Boxed>)>,
    pub(crate) new_slot: fn() -> Boxed,
    pub(crate) keep: bool,
    pub(crate) site: Box<dyn Fn(Bindings) -> Box<dyn Site<C>> + Send + Sync>,
}

impl<C: ?Sized + 'static> NodeType<C> {
    pub(crate) fn leaf<T: AsLeaf<C> + Send + Sync>(name: &str) -> Self {
        Self::new::<T>(name, |bound| Box::new(Leaf(bound)))
    }

    pub(crate) fn control<T: AsControl<C> + Send + Sync>(name: &str) -> Self {
        Self {
            is_control: true,
            keep: T::KEEP,
            ..Self::new::<T>(name, |bound| Box::new(Control(bound)))
        }
    }

    fn new<T: FileNode + Send + Sync>(name: &str, site: fn(Bound<T>) -> Box<dyn Site<C>>) -> Self {
        let keys = Arc::new(Keys::<T>::new());
        Self {
            name: name.to_owned(),
            declaration: T::DECLARATION,
            id: TypeId::of::<T>(),
            is_control: false,
            keys: keys
                .keys
                .iter()
                .map(|key| (key.ty(), key.fallback()))
                .collect(),
            new_slot: || Box::new(Slot::<T>::None),
            keep: false,
            site: Box::new(move |bindings| site(Bound::new(keys.clone(), bindings))),
        }
    }
}

/// A running node and its ports.
type Live<T> = (T, <T as FileNode>::Ports);
type Slot<T> = Option<Live<T>>;

/// A node of the user's, at one place in a tree. `op` is that place.
pub(crate) trait Site<C: ?Sized + 'static>: Send + Sync {
    fn start(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status;
    fn resume(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status;
    fn halt(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C);
    fn wake(&self, slot: &dyn Any, children: Wake) -> Wake;
    fn shift_clock(&self, slot: &mut dyn Any, shift: ClockShift);
    fn store(&self) -> &dyn Store;
}

/// What is done to a slot whether it holds a leaf or a control.
pub(crate) trait Store {
    fn clear(&self, slot: &mut dyn Any);
    /// The node, then each port; nothing for an empty slot.
    fn encode(&self, slot: &dyn Any) -> Result<Vec<String>, String>;
    fn decode(&self, slot: &mut dyn Any, texts: &[String]) -> Result<(), String>;
}

struct Bound<T: FileNode> {
    keys: Arc<Keys<T>>,
    /// With the constants filled in.
    draft: T::Draft,
    sources: Box<[Source]>,
    ports: Box<[Binding]>,
}

impl<T: FileNode> Bound<T> {
    /// Lets the optimiser drop the lending from nodes that have no ports.
    const HAS_PORTS: bool = {
        let keys = T::DECLARATION.keys;
        matches!(keys, [.., last] if !matches!(last.access, bt_runtime::files::support::Access::Setting))
    };

    fn new(keys: Arc<Keys<T>>, bindings: Bindings) -> Self {
        let mut draft = T::Draft::default();
        for (key, constant) in &bindings.constants {
            keys.keys[*key].set(&mut draft, &**constant);
        }
        Self {
            keys,
            draft,
            sources: bindings.sources.into(),
            ports: bindings.ports.into(),
        }
    }

    #[inline]
    fn build<C: ?Sized>(&self, machine: &Machine<'_, C>) -> Option<Live<T>> {
        if T::DECLARATION.keys.is_empty() || self.sources.is_empty() {
            return T::build(self.draft.clone());
        }
        let mut draft = self.draft.clone();
        for source in &self.sources {
            let key = &self.keys.keys[source.key];
            if source.same_type {
                key.set(&mut draft, machine.data().held(&source.operand)?);
            } else {
                key.convert(&mut draft, machine.data().value(&source.operand))?;
            }
        }
        T::build(draft)
    }

    #[inline]
    fn lend(&self, ports: &mut T::Ports, variables: &mut [Boxed]) {
        for binding in self.ports.iter().filter(|_| Self::HAS_PORTS) {
            let (key, variable) = (
                &self.keys.keys[binding.key],
                &mut *variables[binding.variable],
            );
            if binding.lending == Lending::Swap {
                key.swap(ports, variable);
            } else if let Some(port) = key.port(ports) {
                binding.copy_in(port, variable);
            }
        }
    }

    #[inline]
    fn take_back(&self, ports: &mut T::Ports, variables: &mut [Boxed]) {
        for binding in self.ports.iter().filter(|_| Self::HAS_PORTS).rev() {
            let (key, variable) = (
                &self.keys.keys[binding.key],
                &mut *variables[binding.variable],
            );
            if binding.lending == Lending::Swap {
                key.swap(ports, variable);
            } else if let Some(port) = key.port(ports).filter(|_| binding.writes) {
                binding.copy_out(port, variable);
            }
        }
    }

    /// Makes one call with the variables in the ports.
    #[inline]
    fn call<R>(
        &self,
        (node, ports): &mut Live<T>,
        variables: &mut [Boxed],
        call: impl FnOnce(&mut T, &mut T::Ports) -> R,
    ) -> R {
        self.lend(ports, variables);
        let result = call(node, ports);
        self.take_back(ports, variables);
        result
    }
}

impl Binding {
    fn copy_in(&self, port: &mut dyn Any, variable: &dyn Any) {
        if self.lending == Lending::Copy {
            self.port_type.copy(port, variable);
        } else if let Some(value) = self.variable_type.value(variable) {
            self.port_type.store(port, value);
        }
    }

    /// A port that was not written must not round the variable.
    fn copy_out(&self, port: &dyn Any, variable: &mut dyn Any) {
        if self.lending == Lending::Copy {
            self.port_type.copy(variable, port);
        } else if let Some(lent) = self.variable_type.value(variable)
            && !self.port_type.reads_as(lent, port)
            && let Some(value) = self.port_type.value(port)
        {
            self.variable_type.store(variable, value);
        }
    }
}

impl<T: FileNode> Store for Bound<T> {
    fn clear(&self, slot: &mut dyn Any) {
        *typed_mut::<Slot<T>>(slot) = None;
    }

    fn encode(&self, slot: &dyn Any) -> Result<Vec<String>, String> {
        let (Some((node, ports)), Some(abilities)) = (typed::<Slot<T>>(slot), &self.keys.node)
        else {
            return Ok(Vec::new());
        };
        let mut texts = vec![(coding(abilities)?.encode)(node)?];
        let mut ports = ports.clone();
        for (index, key) in self.keys.keys.iter().enumerate() {
            let is_lent = self.ports.iter().any(|binding| binding.key == index);
            if let Some(port) = key.port(&mut ports).filter(|_| !is_lent) {
                texts.push(key.ty().encode(port)?);
            }
        }
        Ok(texts)
    }

    fn decode(&self, slot: &mut dyn Any, texts: &[String]) -> Result<(), String> {
        let mut texts = texts.iter();
        let mut next = || texts.next().ok_or("a value is missing");
        let abilities = self.keys.node.as_ref().ok_or("its type is not described")?;
        let node = (coding(abilities)?.decode)(next()?)?;
        let mut ports = T::Ports::default();
        for (index, key) in self.keys.keys.iter().enumerate() {
            let is_lent = self.ports.iter().any(|binding| binding.key == index);
            if let Some(port) = key.port(&mut ports).filter(|_| !is_lent) {
                key.ty().copy(port, &*key.ty().decode(next()?)?);
            }
        }
        *typed_mut::<Slot<T>>(slot) = Some((node, ports));
        Ok(())
    }
}

#[inline]
fn slot<'a, T: FileNode>(op: &Op, slots: &'a mut [Boxed]) -> &'a mut Slot<T> {
    typed_mut(&mut *slots[op.slot as usize])
}

struct Leaf<T: FileNode>(Bound<T>);

impl<C: ?Sized + 'static, T: AsLeaf<C>> Site<C> for Leaf<T> {
    /// The new leaf is a local until it is `Running`, as its slot may still hold the one that it
    /// displaces.
    fn start(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        let built = self.0.build(machine);
        machine.leaf_is_built(
            op,
            built.as_ref().is_some_and(|live| live.0.exclusive()),
            ctx,
        );
        let Some(mut live) = built else {
            return Status::Failure;
        };
        self.0.call(&mut live, machine.variables, |leaf, ports| {
            leaf.start(ctx, ports)
        });
        let status = self.0.call(&mut live, machine.variables, |leaf, ports| {
            leaf.tick(ctx, ports)
        });
        if status == Status::Running {
            machine.make_room(op, ctx);
            *slot(op, machine.slots) = Some(live);
        }
        status
    }

    fn resume(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        let slot = slot::<T>(op, machine.slots);
        let Some(live) = slot else {
            return Status::Failure;
        };
        let status = self
            .0
            .call(live, machine.variables, |leaf, ports| leaf.tick(ctx, ports));
        if status != Status::Running {
            *slot = None;
        }
        status
    }

    fn halt(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) {
        if let Some(mut live) = slot::<T>(op, machine.slots).take() {
            self.0.call(&mut live, machine.variables, |leaf, ports| {
                leaf.halt(ctx, ports)
            });
        }
    }

    fn wake(&self, slot: &dyn Any, _: Wake) -> Wake {
        typed::<Slot<T>>(slot)
            .as_ref()
            .map_or(Wake::Now, |live| live.0.wake())
    }

    fn shift_clock(&self, slot: &mut dyn Any, shift: ClockShift) {
        if let Some((leaf, _)) = typed_mut::<Slot<T>>(slot) {
            leaf.shift_clock(shift);
        }
    }

    fn store(&self) -> &dyn Store {
        &self.0
    }
}

struct Control<T: FileNode>(Bound<T>);

impl<T: FileNode> Control<T> {
    /// The node is out of its slot meanwhile, as its children need the machine.
    fn tick<C>(
        &self,
        mut live: Live<T>,
        op: &Op,
        machine: &mut Machine<'_, C>,
        ctx: &mut C,
    ) -> Status
    where
        C: ?Sized + 'static,
        T: AsControl<C>,
    {
        let (node, ports) = &mut live;
        self.0.lend(ports, machine.variables);
        let bound = &self.0;
        let status = node.tick(ctx, ports, &mut Family { bound, op, machine });
        self.0.take_back(ports, machine.variables);
        if status == Status::Running {
            machine.make_room(op, ctx);
        } else {
            machine.halt_branches(op, ctx);
        }
        if status == Status::Running || T::KEEP {
            *slot(op, machine.slots) = Some(live);
        }
        status
    }
}

impl<C: ?Sized + 'static, T: AsControl<C>> Site<C> for Control<T> {
    fn start(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        let kept = if T::KEEP {
            slot::<T>(op, machine.slots).take()
        } else {
            None
        };
        let Some(mut live) = kept.or_else(|| self.0.build(machine)) else {
            return Status::Failure;
        };
        self.0.call(&mut live, machine.variables, |node, ports| {
            node.start(ctx, ports)
        });
        self.tick(live, op, machine, ctx)
    }

    fn resume(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        match slot::<T>(op, machine.slots).take() {
            Some(live) => self.tick(live, op, machine, ctx),
            None => Status::Failure,
        }
    }

    fn halt(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) {
        let slot = slot::<T>(op, machine.slots);
        if let Some(live) = slot {
            self.0
                .call(live, machine.variables, |node, ports| node.halt(ctx, ports));
        }
        if !T::KEEP {
            *slot = None;
        }
    }

    fn wake(&self, slot: &dyn Any, children: Wake) -> Wake {
        typed::<Slot<T>>(slot)
            .as_ref()
            .map_or(Wake::Now, |live| live.0.wake(children))
    }

    fn shift_clock(&self, slot: &mut dyn Any, shift: ClockShift) {
        if let Some((node, _)) = typed_mut::<Slot<T>>(slot) {
            node.shift_clock(shift);
        }
    }

    fn store(&self) -> &dyn Store {
        &self.0
    }
}

/// A control's children. The variables go back to the blackboard while one is served.
struct Family<'a, 'm, C: ?Sized + 'static, T: FileNode> {
    bound: &'a Bound<T>,
    op: &'a Op,
    machine: &'a mut Machine<'m, C>,
}

impl<C: ?Sized + 'static, T: FileNode> Family<'_, '_, C, T> {
    fn serve(
        &mut self,
        request: Request,
        index: usize,
        (ctx, ports): &mut (&mut C, &mut T::Ports),
    ) -> Status {
        if let Some(status) = self.machine.refusal(self.op, request, index) {
            return status;
        }
        self.bound.take_back(ports, self.machine.variables);
        let status = self.machine.serve(self.op, request, index, ctx);
        self.bound.lend(ports, self.machine.variables);
        status
    }
}

impl<C: ?Sized + 'static, T: FileNode> Children<(&mut C, &mut T::Ports)> for Family<'_, '_, C, T> {
    fn len(&self) -> usize {
        self.op.child_count as usize
    }

    fn tick(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) -> Status {
        self.serve(Request::Tick, index, ctx)
    }

    fn halt(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) {
        self.serve(Request::Halt, index, ctx);
    }

    fn reset(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) {
        self.serve(Request::Reset, index, ctx);
    }

    fn is_running(&self, index: usize) -> bool {
        self.machine.branch_is_running(self.op, index)
    }
}
