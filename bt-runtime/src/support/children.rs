use crate::{Children, Status};

/// What a control asks of one child.
#[derive(Debug, Clone, Copy)]
pub enum Request {
    Tick,
    Halt,
    Reset,
}

/// The children of a `custom` node for one tick. It keeps the rules, whatever the control does.
#[derive(Debug)]
pub struct Kids<F, const N: usize> {
    serve: F,
    running: [bool; N],
    ticked: [bool; N],
}

impl<F, const N: usize> Kids<F, N> {
    #[inline]
    pub fn new<C: ?Sized>(running: [bool; N], serve: F) -> Self
    where
        F: FnMut(Request, usize, &mut C) -> Status,
    {
        Self {
            serve,
            running,
            ticked: [false; N],
        }
    }
}

impl<C: ?Sized, F: FnMut(Request, usize, &mut C) -> Status, const N: usize> Children<C>
    for Kids<F, N>
{
    #[inline]
    fn len(&self) -> usize {
        N
    }

    #[inline]
    fn tick(&mut self, index: usize, ctx: &mut C) -> Status {
        match self.ticked.get_mut(index) {
            None => Status::Failure,
            Some(true) => Status::Running,
            Some(ticked) => {
                *ticked = true;
                let status = (self.serve)(Request::Tick, index, ctx);
                self.running[index] = status == Status::Running;
                status
            }
        }
    }

    #[inline]
    fn halt(&mut self, index: usize, ctx: &mut C) {
        if let Some(running @ true) = self.running.get_mut(index) {
            *running = false;
            (self.serve)(Request::Halt, index, ctx);
        }
    }

    #[inline]
    fn reset(&mut self, index: usize, ctx: &mut C) {
        if index < N {
            self.halt(index, ctx);
            (self.serve)(Request::Reset, index, ctx);
        }
    }

    #[inline]
    fn is_running(&self, index: usize) -> bool {
        self.running.get(index) == Some(&true)
    }
}
