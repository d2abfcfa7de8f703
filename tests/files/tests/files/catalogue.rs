//! The catalogue that editors and `bt check` read comes from the same derive.

use bt_file_tests::catalogue;
use serde_json::{Value, json};

#[test]
fn the_catalogue_has_types_defaults_and_docs() {
    let file: Value = serde_json::from_str(&catalogue().to_json()).unwrap();
    let (nodes, events) = (&file["catalogue"]["nodes"], &file["catalogue"]["events"]);
    let step = json!({
        "name": "Step",
        "description": "Ends at random.",
        "role": "action",
        "fields": [
            {"name": "id", "type": "integer", "access": "setting", "required": true, "min": 0, "max": 255},
            {"name": "exclusive", "type": "boolean", "access": "setting", "default": false},
        ],
    });
    assert_eq!(nodes[0], step);
    assert_eq!(nodes[2]["fields"][2]["type"], "optional<choice<Calm|Angry>>");
    assert_eq!(nodes[2]["fields"][4]["description"], "What it adds up.");
    assert_eq!((&nodes[3]["role"], &nodes[3]["fields"][1]), (&json!("decorator"), &Value::Null));
    assert_eq!(events[1]["fields"][0]["name"], "sound");
}

#[test]
fn editors_get_the_same_nodes() {
    let palette = catalogue().to_groot();
    for line in [r#"<Decorator ID="Gate">"#, r#"name="label" type="std::string" default="none""#] {
        assert!(palette.contains(line), "{palette}");
    }
    let schema: Value = serde_json::from_str(&catalogue().to_json_schema()).unwrap();
    assert!(schema.to_string().contains("Gives each run to the next child."));
}
