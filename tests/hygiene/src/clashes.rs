//! Users' own items with the names that generated code might want.

#![no_implicit_prelude]
#![allow(non_camel_case_types, non_upper_case_globals)]

macro_rules! unit_structs {
    ($($name:ident)*) => {$( #[derive(Debug)] #[doc = "A name that generated code could clash with."] pub struct $name; )*};
}

unit_structs!(Status Option Result Some None Ok Err Default Duration Success Failure Running Action Tree Clone P);
unit_structs!(state status leaf tag probe memory branches context);

/// A module in the way of relative paths.
pub mod core {}

::trees::behavior_tree! {
    /// Its context and variables have likely names too.
    #[derive(Debug, Serialize, Deserialize)]
    pub struct Clash(ctx: &mut ::trees::ManualClock) {
        let blackboard: u8 = 1;
        let machine: u8 = blackboard + 1;
        reactive selector {
            sequence { condition(machine == 0), "Idle": wait(1s) },
            parallel { "self": once { action(blackboard += machine) }, repeat(2) { "2nd": wait_until(true) } },
        }
        on u8 { 1 => success }
    }
}

#[::core::prelude::v1::test]
fn the_tree_is_unharmed() {
    let (mut tree, mut clock) = (Clash::new(), ::trees::ManualClock::new());
    ::core::assert_eq!(tree.tick(&mut clock), ::trees::Status::Running);
    ::core::assert_eq!(tree.tick(&mut clock), ::trees::Status::Success);
    ::core::assert_eq!(tree.blackboard().blackboard, 3);
}
