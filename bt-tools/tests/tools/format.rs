use bt_tools::Recording;

const FIXTURE: &str = include_str!("fixtures/version-1.jsonl");

fn read(text: &str) -> Recording {
    Recording::read(text.as_bytes()).unwrap()
}

pub(crate) fn text_of(recording: &Recording) -> String {
    let mut bytes = Vec::new();
    recording.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn version_1_is_read_and_written_back_the_same() {
    let recording = read(FIXTURE);
    assert_eq!(recording.tick_count(), 7);
    assert!(!recording.is_cut_off());
    // Git may check the fixture out with Windows line ends.
    assert_eq!(text_of(&recording), FIXTURE.replace('\r', ""));
}

#[test]
fn a_file_cut_at_any_byte_opens_up_to_its_last_whole_tick() {
    let whole = FIXTURE.replace('\r', "");
    for end in whole.find('\n').unwrap()..=whole.len() {
        let kept = &whole.as_bytes()[..end];
        let mut start = 0;
        let (mut ticks, mut is_cut) = (0, false);
        for line in whole.lines() {
            let is_tick = line.starts_with("{\"step") && !line.contains("\"call\"");
            ticks += usize::from(is_tick && start + line.len() <= end);
            is_cut |= start < end && end < start + line.len();
            start += line.len() + 1;
        }
        let zeros: &[u8] = if end > 40 { &[0; 9] } else { &[] };
        for bytes in [kept, &[kept, zeros].concat()] {
            let recording = Recording::read(bytes).unwrap_or_else(|e| panic!("at {end}: {e}"));
            let found = (recording.tick_count(), recording.is_cut_off());
            assert_eq!(found, (ticks, is_cut), "at {end}");
        }
    }
}

#[test]
fn an_editors_habits_change_nothing() {
    let edited = format!("\u{FEFF}{}\n\n", FIXTURE.replace('\n', " \r\n\r\n"));
    assert_eq!(read(&edited), read(FIXTURE));
}

#[test]
fn damage_is_reported_with_its_line() {
    let cases = [
        (r#""version":1"#, r#""version":2"#, 1, "has version 2"),
        ("bt-recording", "other", 1, "not a recording"),
        (r#""parent":4"#, r#""parent":2"#, 2, "out of source order"),
        ("F2 F1 R5", "F2 F6 R5", 4, "there is no node 6"),
        (r#""running":[3]}"#, r#""running":[9]}"#, 6, "no node 9"),
        (r#"[4,"laps","1"]"#, r#"[7,"laps","1"]"#, 4, "no node 7"),
        ("!5 !4 R0", "?5 !4 R0", 5, "`?5` is not a report"),
        ("!5 !4 R0", "!+5 !4 R0", 5, "`!+5` is not a report"),
        (r#""tick":4"#, r#""tick":3"#, 6, "tick 3 comes after tick 3"),
        (r#""us":300000"#, r#""ms":300"#, 6, "unknown field `ms`"),
        (r#""running":[3]}}"#, r#""runn"#, 6, "stops short"),
    ];
    for (old, new, line, message) in cases {
        let error = Recording::read(FIXTURE.replacen(old, new, 1).as_bytes()).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.to_string().contains(message), "{error}");
    }

    let lines: Vec<_> = FIXTURE.lines().collect();
    let error = |text: &[u8]| Recording::read(text).unwrap_err().to_string();
    let treeless = format!("{}\n{}\n", lines[0], lines[2]);
    assert_eq!(error(treeless.as_bytes()), "line 2: a step comes before any tree");
    assert_eq!(error(b""), "line 1: the file is empty");
    assert!(error(b"\xFF\xFE{\0").contains("UTF-16"));
}

#[test]
fn an_endless_input_that_is_no_recording_is_refused() {
    let error = Recording::read(std::io::repeat(b'x')).unwrap_err();
    assert_eq!(error.line(), Some(1));
}

#[test]
fn errors_name_the_file() {
    let error = Recording::open("Cargo.toml").unwrap_err().to_string();
    assert!(error.starts_with("Cargo.toml:1: not a recording"), "{error}");
    let error = Recording::open("absent.jsonl").unwrap_err().to_string();
    assert!(error.starts_with("cannot read absent.jsonl: "), "{error}");
    let error = read(FIXTURE).save_html("absent/a.html").unwrap_err();
    assert!(error.to_string().starts_with("cannot write absent/a.html: "));
}
