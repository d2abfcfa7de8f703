bt_runtime::behavior_tree! {
    pub struct Meanings(context: &mut Context) {
        let part: String;
        let trail: String;
        let open: bool = true;
        let ran_4: bool;
        let held_5: bool;
        let mark_mark: String = String::from("a");
        let mark_2_mark: String = String::from("b");
        reactive if part == String::from("once") {
            sequence {
                if ran_4 {
                    success
                } else {
                    each {
                        force_failure {
                            action(trail.push_str(&String::from("o"))),
                        },
                        action(ran_4 = true),
                    }
                },
                action(trail.push_str(&String::from("n"))),
            }
        } else if part == String::from("while") {
            reactive sequence {
                selector {
                    sequence {
                        condition(open),
                        action(held_5 = true),
                    },
                    action(held_5 = false),
                },
                reactive if held_5 {
                    finally({ let _ = trail.push_str(&String::from("h")); }) {
                        running,
                    }
                } else {
                    action(trail.push_str(&String::from("e")))
                },
            }
        } else if part == String::from("subtree") {
            sequence {
                "Mark": sequence {
                    sequence {
                        action(trail.push_str(&mark_mark.clone())),
                        action(mark_mark = String::from("-")),
                    },
                },
                "Mark 2": sequence {
                    sequence {
                        action(trail.push_str(&mark_2_mark.clone())),
                        action(mark_2_mark = String::from("-")),
                    },
                },
            }
        } else {
            selector {
                sequence {
                    failure,
                },
                force_failure {
                    action(trail.push_str(&String::from("c"))),
                },
            }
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
