//! What `bt convert --to rust` writes is kept in `tests/converted`, and compiled here.
//! `UPDATE=1 cargo test -p bt-cli` writes it anew.

use std::path::Path;

use bt_runtime::Status::{Failure, Running, Success};

use crate::bt;

const FIXTURES: &str = "../bt-files/tests/fixtures";

macro_rules! converted {
    ($($name:ident),*) => {$(
        #[allow(dead_code, unreachable_pub, clippy::all, clippy::pedantic, reason = "it is source to go on from")]
        mod $name {
            include!(concat!("../converted/", stringify!($name), ".rs"));
        }
    )*};
}

converted!(bare, catalogued, courier, meanings);

#[test]
fn the_compiled_source_is_what_convert_writes() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (name, arguments) in [
        ("bare", format!("{FIXTURES}/every_node.yaml")),
        ("catalogued", format!("{FIXTURES}/every_node.yaml --catalogue {FIXTURES}/catalogue.json")),
        ("courier", format!("{FIXTURES}/courier_v4.xml")),
        ("meanings", "tests/fixtures/meanings.xml".to_owned()),
    ] {
        let run = bt(package, &format!("convert --to rust {arguments}"));
        assert_eq!(run.code, 0, "{}", run.err);
        let path = package.join(format!("tests/converted/{name}.rs"));
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(&path, &run.out).unwrap();
        }
        assert_eq!(run.out, std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
    }
}

fn part(name: &str) -> meanings::Meanings {
    let mut tree = meanings::Meanings::new();
    name.clone_into(&mut tree.blackboard_mut().part);
    tree
}

#[test]
fn a_sequence_steps_over_a_run_once_that_failed() {
    let mut tree = part("once");
    assert_eq!([(); 3].map(|()| tree.tick(&mut meanings::Context)), [Failure, Success, Success]);
    assert_eq!(tree.blackboard().trail, "onn");
}

#[test]
fn while_do_else_halts_the_old_branch_before_it_starts_the_new() {
    let mut tree = part("while");
    assert_eq!(tree.tick(&mut meanings::Context), Running);
    tree.blackboard_mut().open = false;
    assert_eq!(tree.tick(&mut meanings::Context), Success);
    assert_eq!(tree.blackboard().trail, "he");
}

#[test]
fn a_subtree_writes_through_its_port_and_keeps_its_own_variables() {
    let mut tree = part("subtree");
    assert_eq!([(); 2].map(|()| tree.tick(&mut meanings::Context)), [Success; 2]);
    assert_eq!(tree.blackboard().trail, "ab--");
}

#[test]
fn a_switch_falls_to_its_default_and_a_catch_still_fails() {
    let mut tree = part("other");
    assert_eq!(tree.tick(&mut meanings::Context), Failure);
    assert_eq!(tree.blackboard().trail, "c");
}
