//! Shows a variable of any type. `(&Show(&value)).__show()` finds [`ShowDebug`] if the type is
//! `Debug`, and [`ShowOpaque`], one borrow further away, if it is not.

use core::fmt;

#[derive(Debug)]
pub struct Show<'a, T>(pub &'a T);

pub trait ShowDebug {
    fn __show(&self) -> impl fmt::Debug;
}

impl<T: fmt::Debug> ShowDebug for Show<'_, T> {
    fn __show(&self) -> impl fmt::Debug {
        self.0
    }
}

pub trait ShowOpaque {
    fn __show(&self) -> impl fmt::Debug;
}

impl<T> ShowOpaque for &Show<'_, T> {
    fn __show(&self) -> impl fmt::Debug {
        Opaque(core::any::type_name::<T>())
    }
}

struct Opaque(&'static str);

impl fmt::Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}
