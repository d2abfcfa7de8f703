use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};

use bt_runtime::behavior_tree;
use bt_tools::Tracing;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

struct Lines(Arc<Mutex<Vec<String>>>);

impl Subscriber for Lines {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "behavior_tree"
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = event.metadata().level().to_string();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            if ["message", "node", "id"].contains(&field.name()) {
                write!(line, " {value:?}").unwrap();
            }
        });
        self.0.lock().unwrap().push(line);
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_report_is_an_event() {
    behavior_tree! { struct Idle { each { failure, success, "rest": running } } }

    let lines = Arc::default();
    tracing::subscriber::with_default(Lines(Arc::clone(&lines)), || {
        let mut idle = Idle::new();
        idle.tick_observed(&mut Tracing::new());
        idle.halt_observed(&mut Tracing::new());
    });
    let expected = [
        r#"DEBUG start "each" 0"#,
        r#"DEBUG start "failure" 1"#,
        r#"DEBUG failure "failure" 1"#,
        r#"DEBUG start "success" 2"#,
        r#"DEBUG success "success" 2"#,
        r#"DEBUG start "rest" 3"#,
        r#"TRACE running "rest" 3"#,
        r#"TRACE running "each" 0"#,
        r#"DEBUG halt "rest" 3"#,
        r#"DEBUG halt "each" 0"#,
    ];
    assert_eq!(*lines.lock().unwrap(), expected);
}
