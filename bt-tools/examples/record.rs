//! Records two minutes of a robot's day, and turns the file into a page.
//!
//! `cargo run -p bt-tools --example record [FOLDER]`

mod courier;

use std::error::Error;
use std::path::PathBuf;

use bt_runtime::Clock;
use bt_tools::{Recorder, Recording};
use courier::{Courier, Robot};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = (std::env::args_os().nth(1)).map_or_else(std::env::temp_dir, PathBuf::from);
    let (file, page) = (folder.join("courier.jsonl"), folder.join("courier.html"));

    let mut robot = Robot::new();
    let mut courier = Recorder::create(&file)?.attach(Courier::new());
    for _ in 0..1200 {
        robot.advance();
        courier.recorder_mut().set_time(robot.now());
        courier.tick(&mut robot);
    }
    courier.recorder_mut().flush()?;

    Recording::open(&file)?.save_html(&page)?;
    println!("Open {} in a browser.", page.display());
    Ok(())
}
