//! Contexts that borrow, are generic or are unsized, and trees with parameters of their own.

use core::marker::PhantomData;

use trees::{behavior_tree, Action, Status};

/// Something that walks.
pub trait Legs {
    /// Takes a step.
    fn step(&mut self);
}

impl Legs for u32 {
    fn step(&mut self) {
        *self += 1;
    }
}

/// A context that borrows.
#[derive(Debug)]
pub struct Frame<'a, T>(pub &'a mut T);

impl<T: Legs> Legs for Frame<'_, T> {
    fn step(&mut self) {
        self.0.step();
    }
}

impl<T> trees::Clock for Frame<'_, T> {
    fn now(&self) -> core::time::Duration {
        core::time::Duration::ZERO
    }
}

/// Takes one step.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Walk<T = ()>(PhantomData<T>);

impl<C: Legs + ?Sized, T> Action<C> for Walk<T> {
    fn tick(&mut self, body: &mut C) -> Status {
        body.step();
        Status::Success
    }
}

behavior_tree! {
    /// Over any legs.
    #[derive(Debug)]
    pub struct Any<C>(body: &mut C) where C: Legs + ?Sized { Walk::default() }

    /// Over a borrowed, generic frame, with the clock that the macro asks for.
    #[derive(Debug)]
    pub struct Framed<T: Legs>(frame: &mut Frame<'_, T>) {
        sequence { subtree(Any), wait(0s), action(frame.0.step()), parallel { Walk::default() } }
    }

    /// Over a lifetime that has a name.
    #[derive(Debug)]
    pub struct Named<'w>(frame: &mut Frame<'w, u32>) { subtree(Framed) }

    /// Over a trait object.
    #[derive(Debug)]
    pub struct Dynamic(body: &mut (dyn Legs + '_)) { subtree(Any) }

    /// Over a trait object that borrows nothing.
    #[derive(Debug)]
    pub struct Static(body: &mut dyn Legs) { Walk::default() }

    /// Over a tuple of borrows.
    #[derive(Debug)]
    pub struct Pair(pair: &mut (&mut u32, &[u8])) { action(*pair.0 += u32::from(pair.1[0])) }

    /// Over an iterator, whose item the context decides.
    #[derive(Debug)]
    pub struct Drain<I: Iterator<Item = T>, T>(items: &mut I) { condition(items.next().is_some()) }

    /// With parameters that belong to the struct.
    #[derive(Debug, serde::Serialize, serde::Deserialize)]
    pub struct Own<'a, T: Default, C: Legs, const N: u32 = 2>(body: &mut C) {
        let label: &'a str = "own";
        let spare: Option<T> = None;
        repeat(N) { reactive selector { invert { subtree(Leaf<T>) }, parallel { Walk::<T>::default() } } }
    }

    /// A subtree with a parameter.
    #[derive(Debug, serde::Serialize, serde::Deserialize)]
    pub struct Leaf<T> { success }
}

#[test]
fn a_tree_outlives_its_borrowed_context() {
    let (mut framed, mut named, mut steps) = (Framed::new(), Named::new(), 0_u32);
    for _ in 0..2 {
        assert_eq!(framed.tick(&mut Frame(&mut steps)), Status::Success);
        assert_eq!(named.tick(&mut Frame(&mut steps)), Status::Success);
    }
    assert_eq!(Dynamic::new().tick(&mut Frame(&mut steps)), Status::Success);
    assert_eq!(Static::new().tick(&mut steps), Status::Success);
    assert_eq!(Pair::new().tick(&mut (&mut steps, &[10])), Status::Success);
    assert_eq!((steps, framed.wake::<u32>(), named.wake()), (24, trees::Wake::Now, trees::Wake::Now));
}

#[test]
fn one_tree_serves_several_contexts() {
    let mut drain = Drain::new();
    assert_eq!([drain.tick(&mut (0..1)), drain.tick(&mut "".chars())], [Status::Success, Status::Failure]);
}

#[test]
fn a_generic_tree_saves() {
    let (mut own, mut steps) = (Own::<u8>::new(), 0_u32);
    assert_eq!(own.tick(&mut steps), Status::Running);
    let save = serde_json::to_string(&own).unwrap();
    let mut loaded: Own<'_, u8> = serde_json::from_str(&save).unwrap();
    assert_eq!((loaded.tick(&mut steps), loaded.blackboard().label), (Status::Success, "own"));
}
