bt_runtime::behavior_tree! {
    pub struct Courier(context: &mut Context) {
        let address: String;
        let deliver_driven: u32;
        let to: String;
        let deliver_2_driven: u32;
        sequence {
            action(address = String::from("dock")),
            "try": retry(3) {
                "Deliver": sequence {
                    persistent sequence {
                        Drive { speed: 0.5 } with (&address, &mut deliver_driven),
                    },
                },
            },
            parallel(success = all, failure = 1) {
                Report with (&address),
                "try 2": sequence {
                    persistent sequence {
                        Drive { speed: 0.5 } with (&to, &mut deliver_2_driven),
                    },
                },
            },
        }
    }
}

// What follows stands in for your own types: fill each in, or replace it.

pub struct Context;

impl bt_runtime::Clock for Context {
    fn now(&self) -> core::time::Duration {
        todo!()
    }
}

impl bt_runtime::Random for Context {
    fn random_u32(&mut self) -> u32 {
        todo!()
    }
}

/// Its context is a tuple of `&mut Context` and the ports `goal`, `distance`.
pub struct Drive {
    pub speed: f64,
}

impl<C> bt_runtime::Action<C> for Drive {
    fn tick(&mut self, _: &mut C) -> bt_runtime::Status {
        todo!()
    }
}

/// Its context is a tuple of `&mut Context` and the ports `about`.
pub struct Report;

impl<C> bt_runtime::Action<C> for Report {
    fn tick(&mut self, _: &mut C) -> bt_runtime::Status {
        todo!()
    }
}
