//! Saves of loaded trees. `agreement` shows that they go on as the original does.

use std::time::Duration;

use bt_file_tests::{Event, Hold, TakeTurns, World, catalogue};
use bt_loader::{Blueprint, Catalogue, LoadedTree, Save, SaveError};
use bt_runtime::Status::{self, Running};
use bt_runtime::files::FileNode;
use bt_runtime::inspect::Inspect;
use bt_runtime::save::Restored;
use bt_runtime::{Action, behavior_tree};
use serde_json::{Value, json};

const FILE: &str = include_str!("../../trees/saved.yml");
const FIXTURE: &str = include_str!("../../saves/loaded-1.json");

fn blueprint(text: &str) -> Blueprint<World, Event> {
    catalogue().load_text("saved.yml", text).unwrap()
}

fn fixture() -> Save {
    serde_json::from_str(FIXTURE).unwrap()
}

fn in_mid_run() -> LoadedTree<World, Event> {
    let (mut tree, mut world) = (blueprint(FILE).spawn(), World::new(0));
    tree.send(Event::Hit { damage: 4 }, &mut world).unwrap();
    for second in 0..4 {
        world.now = Duration::from_secs(second);
        tree.tick(&mut world);
    }
    tree
}

#[test]
fn the_first_format_is_still_written_and_read() {
    let written = serde_json::to_string(&in_mid_run().save().unwrap()).unwrap();
    assert_eq!(written, FIXTURE.trim_end());
    let (mut tree, mut world) = (blueprint(FILE).resume(&fixture()).unwrap(), World::new(0));
    assert_eq!(tree.event(), Some(&Event::Hit { damage: 4 }));
    world.now = Duration::from_secs(9);
    assert_eq!(tree.tick(&mut world), Status::Failure);
    assert_eq!(world.take(), "!reel");
}

#[test]
fn a_save_is_plain_data_for_formats_that_do_not_describe_themselves() {
    let bytes = postcard::to_allocvec(&fixture()).unwrap();
    assert_eq!(postcard::from_bytes::<Save>(&bytes).unwrap(), fixture());
}

#[test]
fn a_compiled_files_fingerprint_never_changes() {
    behavior_tree! { struct Saved(world: &mut World) { file("trees/saved.yml") on Event } }
    assert_eq!(<Saved as bt_runtime::inspect::Describe>::DESCRIPTION.fingerprint(), 0x060B_FA5B_7C57_A05B);
}

#[test]
fn tuning_keeps_a_save_and_an_edit_keeps_its_variables() {
    let tuned = FILE.replace("9s", "20s").replace("count: 3", "count: 1").replace("reel", "spin");
    assert_eq!(blueprint(&tuned).resume(&fixture()).unwrap().status(), Some(Running));
    let edited = blueprint(&FILE.replace("type: repeat", "type: retry"));
    assert_eq!(edited.resume(&fixture()).unwrap_err(), SaveError::Edited);
    let Ok(Restored::Restarted(tree)) = edited.restore(&fixture()) else {
        panic!("expected a restart");
    };
    assert_eq!((tree.status(), tree.get::<i64>("count")), (None, Ok(&3)));
}

#[test]
fn a_later_format_is_refused() {
    let later = serde_json::from_str(&FIXTURE.replace("\"format\":1", "\"format\":2")).unwrap();
    assert_eq!(blueprint(FILE).resume(&later).unwrap_err(), SaveError::Format(2));
}

/// The save with each number in turn replaced, and each list in turn shortened.
fn alterations(value: &Value) -> Vec<Value> {
    let with = |key: &dyn Fn(&mut Value) -> &mut Value, inner| {
        let mut whole = value.clone();
        *key(&mut whole) = inner;
        whole
    };
    match value {
        Value::Number(_) => (0..14).chain(u32::MAX - 3..=u32::MAX).map(Value::from).collect(),
        Value::Array(items) => (0..items.len())
            .flat_map(|at| {
                let shorter = json!([&items[..at], &items[at + 1..]].concat());
                let inner = alterations(&items[at]).into_iter();
                inner.map(move |inner| with(&|whole| &mut whole[at], inner)).chain([shorter])
            })
            .collect(),
        Value::Object(entries) => entries
            .iter()
            .flat_map(|(key, inner)| {
                alterations(inner).into_iter().map(move |inner| with(&|whole| &mut whole[key], inner))
            })
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn an_altered_save_is_an_error_or_a_safe_state() {
    let (blueprint, mut outcomes) = (blueprint(FILE), [0, 0]);
    for altered in alterations(&serde_json::from_str(FIXTURE).unwrap()) {
        let resumed = serde_json::from_value(altered).ok().and_then(|save| blueprint.resume(&save).ok());
        outcomes[usize::from(resumed.is_some())] += 1;
        if let Some(mut tree) = resumed {
            let mut world = World::new(0);
            let _ = (tree.wake(), tree.path().to_string(), tree.save(), tree.tick(&mut world));
            tree.halt(&mut world);
            assert_eq!(tree.path().to_string(), "");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_running_node_without_serde_is_named() {
    #[derive(FileNode)]
    struct Plain;

    impl Action<()> for Plain {
        fn tick(&mut self, (): &mut ()) -> Status {
            Running
        }
    }

    let mut tree = Catalogue::new().leaf::<Plain>().load_text("a.yml", "type: Plain").unwrap().spawn();
    assert!(tree.save().is_ok());
    tree.tick(&mut ());
    let error = tree.save().unwrap_err().to_string();
    assert!(
        error.starts_with("the node `Plain` at a.yml:1: ") && error.ends_with("`Serialize` and `Deserialize`"),
        "{error}"
    );
}

#[test]
fn a_save_does_not_load_after_two_guarded_branches_change_places() {
    let tree = |first: &str, second: &str| {
        let branch = |test: &str| format!("{{type: reactive_if, test: {test}, node: {{type: running}}}}");
        blueprint(&format!(
            "{{variables: {{a: 1, b: 1}}, type: selector, nodes: [{}, {}]}}",
            branch(first),
            branch(second)
        ))
    };
    let save = tree("a > 0", "b > 0").spawn().save().unwrap();
    assert!(tree("a > 5", "b > 7").resume(&save).is_ok());
    assert_eq!(tree("b > 0", "a > 0").resume(&save).unwrap_err(), SaveError::Edited);
}
