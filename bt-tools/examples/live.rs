//! Shows a robot's tree in a browser as it runs, for five minutes.
//!
//! `cargo run -p bt-tools --example live`

mod courier;

use bt_tools::Recorder;
use courier::{Courier, Robot, TICK};

fn main() -> std::io::Result<()> {
    let mut robot = Robot::new();
    let mut courier = Recorder::live(0)?.attach(Courier::new());
    println!("Watch at {}", courier.recorder().url());
    for _ in 0..3000 {
        robot.advance();
        courier.tick(&mut robot);
        std::thread::sleep(TICK);
    }
    Ok(())
}
