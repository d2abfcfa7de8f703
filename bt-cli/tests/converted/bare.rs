bt_runtime::behavior_tree! {
    pub struct Keeper(context: &mut Context) {
        let health: f64 = 100.0;
        let laps: i64 = 3;
        let mood: String = String::from("calm");
        let alert: bool = false;
        let patience: core::time::Duration = 2s;
        let home: [f64; 3] = [1.0, 2.0, 0.0];
        let keys: Vec<String> = vec![String::from("brass")];
        let target: Option<String>;
        let walk_pace: f64 = 0.5;
        let speed: f64 = 2.5;
        reactive selector {
            reactive if health < 20.0 && !(alert || mood == String::from("it's fine")) {
                "flee": MoveTo with (&mut home, &mut speed)
            },
            "chores": sequence {
                bt_runtime::Log::debug(format_args!("{{lap}} {} at {:?}", laps, home)),
                action(target = Some(String::from("fox"))),
                action(target = Some(mood.clone())),
                condition(target.is_some()),
                condition(keys.contains(&String::from("brass"))),
                condition(home != [0.0, 0.0, 0.0]),
                condition(target.is_some() || (laps == 1 || laps == 2) || patience >= 1500ms),
                action(health -= 1.0),
                action(health = health.min(100.0)),
                action(laps != 0 && { laps = laps.saturating_div(laps); true }),
                action(laps = laps.saturating_add(-2)),
                action(home = [home[0] + [0.0, 0.0, 1.0][0], home[1] + [0.0, 0.0, 1.0][1], home[2] + [0.0, 0.0, 1.0][2]]),
                action(patience = patience.saturating_add(250ms)),
                action(keys.push(mood.clone())),
                action({ let removed: String = String::from("brass"); keys.retain(|kept_item| *kept_item != removed) }),
                action(mood.push_str(&String::from("!"))),
                action(alert = !alert),
                action(target = Default::default()),
                chance(0.25),
                wait(patience),
                wait(core::time::Duration::try_from_secs_f64(health.max(0.0)).unwrap_or(core::time::Duration::MAX)),
                wait(core::time::Duration::try_from_secs_f64((laps as f64).max(0.0) / 1000.0).unwrap_or(core::time::Duration::MAX)),
                wait_until(alert),
                "Walk": sequence {
                    MoveTo with (&mut home, &mut walk_pace),
                },
            },
            parallel(success = any, failure = 2) {
                timeout(5s) {
                    running,
                },
                timeout(if health <= 0.0 { core::time::Duration::MAX } else { core::time::Duration::try_from_secs_f64(health.max(0.0) / 1000.0).unwrap_or(core::time::Duration::MAX) }) {
                    Say { text: String::from("{braces}") },
                },
                cooldown(60s) {
                    once {
                        success,
                    },
                },
            },
            parallel each(success = 1) {
                repeat(laps as f64 as u32) {
                    Say { text: String::from("007") },
                },
                retry(if (laps as f64) == -1.0 { u32::MAX } else { laps as f64 as u32 }) {
                    invert {
                        failure,
                    },
                },
                loop(2) {
                    force_failure {
                        Say { text: String::from("") },
                    },
                },
            },
            random {
                3 => shuffled sequence {
                    Say { text: String::from("a < b & \"c\"") },
                },
                laps as f64 as u32 => shuffled selector {
                    Say { text: String::from("two\nlines") },
                },
            },
            utility {
                0.5 => persistent sequence {
                    "chores 2": Wait,
                },
                health as f32 => each {
                    force_success {
                        failure,
                    },
                },
            },
            reactive utility {
                1.0 => finally({ let _ = alert = false; }) {
                    custom(Recover { attempts: 2 }) {
                        running,
                        success,
                    },
                },
            },
            if alert {
                if mood == String::from("calm") || mood == String::from("sleepy") {
                    success
                } else {
                    failure
                }
            } else if laps > 2 {
                reactive if laps == 1 {
                    success
                } else if laps == 2 {
                    running
                } else {
                    failure
                }
            } else {
                reactive sequence {
                    selector {
                        failure,
                    },
                }
            },
        }
        on Event {
            Event::Hit { damage, .. }, priority((*damage) as i32) => sequence {
                action(health -= *damage),
                bt_runtime::Log::info(format_args!("hit for {}", *damage)),
            },
            Event::Died { .. }, priority(1000) => running,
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

pub enum Event {
    Hit { damage: f64 },
    Died,
}

/// Its context is a tuple of `&mut Context` and the ports `goal`, `speed`.
pub struct MoveTo;

impl<C> bt_runtime::Action<C> for MoveTo {
    fn tick(&mut self, _: &mut C) -> bt_runtime::Status {
        todo!()
    }
}

pub struct Recover {
    pub attempts: i64,
}

impl<C> bt_runtime::Control<C> for Recover {
    fn tick<K: bt_runtime::Children<C>>(&mut self, _: &mut C, _: &mut K) -> bt_runtime::Status {
        todo!()
    }
}

pub struct Say {
    pub text: String,
}

impl<C> bt_runtime::Action<C> for Say {
    fn tick(&mut self, _: &mut C) -> bt_runtime::Status {
        todo!()
    }
}

pub struct Wait;

impl<C> bt_runtime::Action<C> for Wait {
    fn tick(&mut self, _: &mut C) -> bt_runtime::Status {
        todo!()
    }
}
