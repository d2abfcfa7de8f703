// Each case is the root of the tree in src/lib.rs. `¦` is the cursor.

/** The root, and a name that must be offered. */
export const completions = [
  ["condition(npc.¦)", "health"],
  ["condition(npc.hea¦ < 20)", "health"],
  ["condition(npc.¦ < 20)", "health"],
  ["condition(np¦)", "npc"],
  ["MoveTo(npc.¦)", "home"],
  ["action(npc.home.¦)", "east"],
  ["action(laps += 1; npc.¦)", "health"],
  ["wait_until(npc.¦)", "health"],
  ["timeout(2s * npc.¦) { running }", "health"],
  ["timeout(2s * npc.¦)", "health"],
  ["repeat(npc.¦) { }", "health"],
  ["if npc.¦ { success } else { failure }", "health"],
  ["if npc.¦ { success }", "health"],
  ["sequence { if npc.¦ }", "health"],
  ["match npc.¦ { }", "target"],
  ["utility { npc.¦ => success }", "health"],
  ["sequence { npc.¦ }", "health"],
  ["subtree(Patrol { reach: npc.home.¦ })", "east"],

  ["action(la¦)", "laps"],
  ["action(¦)", "laps"],
  ["condition(npc.health > ¦)", "laps"],
  ["MoveTo(way¦)", "waypoint"],
  ["MoveTo(¦)", "waypoint"],
  ["condition(waypoint.¦)", "east"],
  ["condition(waypoint.ea¦ > 0)", "east"],
  ["Survey with (&mut way¦)", "waypoint"],
  ["subtree(Patrol { rea¦ })", "reach"],
  ["subtree(Patrol { rea¦: 1 })", "reach"],

  ["sequence { Mov¦ }", "MoveTo"],
  ["sequence { success, ¦ }", "MoveTo"],
  ["sequence { MoveTo::¦ }", "origin"],
  ["subtree(Pat¦)", "Patrol"],
  ["sequence { sel¦ }", "selector"],

  ["if let Some(enemy) = npc.target { MoveTo(ene¦) } else { failure }", "enemy"],
  ["if let Some(enemy) = npc.target { condition(enemy.¦) } else { failure }", "east"],
  ["if let Some(enemy) = npc.target { condition(enemy.¦) }", "east"],
  ["match npc.target { Some(enemy) if enemy.¦ => success, _ => failure }", "east"],
  ["match npc.target { Some(enemy) => MoveTo(ene¦) }", "enemy"],
  ["running on Alert { Alert::¦ => success }", "Died"],
  ["running on Alert { Alert::¦ }", "Died"],
  ["running on Alert { Alert::Hit { damage } => condition(*dam¦) }", "damage"],
  ["running on Alert { Alert::Hit { damage }, priority(damage.¦) => success }", "abs"],

  ["sequence { MoveTo(npc.home) MoveTo(npc.¦) }", "home"],
  ["sequence { MoveTo(npc.¦) condition(laps > 1) }", "home"],
  ["sequence { Mov¦ MoveTo(npc.home) }", "MoveTo"],
  ["sequence { sequnce { success }, condition(npc.¦) }", "health"],
  ["sequence { running, condition(npc.¦) }", "health"],
];

/** The root, and the text that begins at the definition. */
export const definitions = [
  ["condition(n¦pc.health < 20)", "npc: &mut Npc) {"],
  ["condition(npc.hea¦lth < 20)", "health: u32"],
  ["action(la¦ps += 1)", "laps: u32"],
  ["Survey with (&mut way¦point)", "waypoint: Point"],
  ["Mov¦eTo(npc.home)", "MoveTo(pub Point)"],
  ["MoveTo::ori¦gin()", "origin() -> Self"],
  ["subtree(Pat¦rol)", "Patrol {"],
  ["subtree(Patrol { rea¦ch: 1 })", "reach: i32"],
  ["if let Some(enemy) = npc.target { MoveTo(ene¦my) } else { failure }", "enemy) = "],
  ["running on Alert { Alert::Hit { damage: hurt } => condition(*hu¦rt > 1) }", "hurt } =>"],
  ["sequence { Mov¦eTo(npc.) MoveTo(npc.home) }", "MoveTo(pub Point)"],
  ["sequence { condition(npc.), action(la¦ps += 1) }", "laps: u32"],
];

/** The root. Renaming the word at the cursor must change every use of it in the file. */
export const renames = [
  "sequence { condition(n¦pc.health < 20), MoveTo(npc.home) }",
  "parallel { condition(n¦pc.health < 20), finally(npc.health = 1) { MoveTo(npc.home) } }",
  "sequence { condition(npc.hea¦lth < 20), action(npc.health += 1) }",
  "sequence { action(la¦ps += 1), condition(laps > 3) }",
  "parallel { action(laps += 1), repeat(la¦ps) { success } }",
  "sequence { Survey with (&mut way¦point), MoveTo(waypoint) }",
  "sequence { Survey with (&mut waypoint), MoveTo(way¦point) }",
  "sequence { Mov¦eTo(npc.home), MoveTo::origin() }",
  "subtree(Pat¦rol)",
  "subtree(Patrol { rea¦ch: 1 })",
  "if let Some(enemy) = npc.target { MoveTo(ene¦my) } else { failure }",
  "reactive match npc.target { Some(ene¦my) if enemy.east > 0 => MoveTo(enemy), _ => failure }",
  "running on Alert { Alert::Hit { damage: hurt }, priority(*hurt) => sequence { condition(*hu¦rt > 1), repeat(hurt.unsigned_abs()) { success } } }",
  "sequence { condition(npc.) action(la¦ps += 1), condition(laps > 3) }",
  "sequence { condition(npc.), MoveTo(n¦pc.home) }",
];

/** A piece of src/lib.rs, with the cursor in it, to rename from outside the nodes. */
export const renamesFromOutside = [
  "let la¦ps: u32",
  "blackboard().la¦ps",
  "Guard(n¦pc: &mut Npc)",
  "pub struct Mov¦eTo",
  "pub struct Gu¦ard",
];

/** Roots that compile, in which the editor must find no fault. */
export const soundRoots = [
  '"a": reactive selector { "b": MoveTo(npc.home), MoveTo::origin() as MoveTo, Survey with (&mut waypoint,) }',
  "parallel each(success = 1) { loop(laps) { wait(1.5s * laps,) } timeout(2s) { running } }",
  "persistent sequence { action(let step = 1; laps += step;), finally(laps = 0) { once { failure } } }",
  "reactive utility { npc.health as f32 * 2.0 => { success } 1.0 => sequence { success } 2.0 => failure }",
  "if let Point { east: 1 } = waypoint { success } else if laps > 1 { failure } else { running }",
  "match npc.target { Some(Point { east }) if east > 0 => subtree(Patrol { reach: east }), _ => { running } }",
  "sequence { subtree(Patrol { reach: 1 }), wait_until(npc.health > laps), repeat { action(todo!()) } }",
  "running on Alert { Alert::Hit { damage } if *damage > 1, priority(*damage) => running, Alert::Died => success }",
];
